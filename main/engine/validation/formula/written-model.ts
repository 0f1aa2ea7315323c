import type { FittedPipeline } from '../../learning/fitted'
import { byName } from '../../learning/transforms/kind'
import type { Plan } from '../plan'
import { formulaOf } from './formula'
import { nomogramOf, type WrittenModel } from './nomogram'

/** A pipeline that was fitted to all patients, as a paper would print it. Undefined unless it is a short regression. */
export function writtenModel(
  { data, settings }: Plan,
  pipeline: FittedPipeline,
): WrittenModel | undefined {
  const { columns } = data.dataset
  const formula = formulaOf(pipeline, columns, settings.horizonsDays)
  if (!formula) return undefined
  const drawn = formula.link === 'softmax' ? [] : formula.equations
  return { ...formula, nomograms: drawn.flatMap((own) => nomogramOf(own, byName(columns)) ?? []) }
}
