import * as z from 'zod'
import type { Column, Predictors } from '../learning/dataset'
import { limits, list, name } from '../learning/stored'
import { byName } from '../learning/transforms/kind'
import { indices } from '../statistics/descriptive'
import { finalModel, predictModel } from '../validation/fitting/final-model'
import { modelOf } from '../validation/fitting/fitting'
import type { Plan } from '../validation/plan'
import { baselinesOf, fitBaseline } from '../validation/reference/baselines'
import { bend, bendName, bentColumn, referenceTerms } from '../validation/reference/terms'
import {
  clinicalVariables,
  isVolume,
  siteVariables,
  volumeName,
} from '../validation/reference/variables'
import type { Prediction } from '../validation/splitting/samples'
import { type InputSummary, inputSummary, summariseColumn } from './distribution'
import { type Input, inputsOf } from './inputs'
import { forSharing } from './sharing'

export const referenceName = 'reference'

const baseline = z.strictObject({ name, model: finalModel, bends: list(bend, limits.columns) })
export type FittedBaseline = z.infer<typeof baseline>

/**
 * The baselines that a model must beat in an external validation. They are fitted to its training
 * patients.
 */
export const fittedReference = z.strictObject({
  /** Up to three: the clinical variables alone, the volume alone, and the whole reference model. */
  baselines: list(baseline, 3),
  /** The name of the site variable in the reference model. */
  siteVariable: name.nullable(),
  /** The column that held the volume in training. */
  volumeColumn: name,
  /** The training patients' clinical variables and volume. */
  characteristics: list(inputSummary, limits.columns),
  /** How their scans were acquired, whether or not that joined the reference. */
  acquisition: list(inputSummary, limits.columns),
})
export type FittedReference = z.infer<typeof fittedReference>

/** The variables that a baseline needs from the data. It computes its spline terms from them. */
export function variablesOf({ model, bends }: FittedBaseline): Input[] {
  const derived = new Set(bends.map(bendName))
  return inputsOf(model).filter((input) => !derived.has(input.name))
}

/** `volumeColumn` names the column of volumes, if that column is not a feature. */
export function fitReference(plan: Plan, volumeColumn = volumeName): FittedReference {
  const { data } = plan
  const { rowCount, columns, patients } = data.dataset
  const rows = indices(rowCount)
  const terms = referenceTerms(plan, rows)
  const baselines = [
    ...baselinesOf(data).map((own) => ({ ...own, bends: [] })),
    { name: referenceName, columns: terms.columns, bends: [...terms.bends] },
  ].flatMap(({ columns: own, ...rest }): FittedBaseline[] => {
    if (own.length === 0) return []
    const fit = fitBaseline(plan, own, rows, plan.random.fork('final'))
    const ofBaseline = { ...plan, data: { dataset: { ...data.dataset, columns: own } } }
    return [
      { ...rest, model: { ...forSharing(modelOf(plan, [fit]), ofBaseline), horizonsDays: [] } },
    ]
  })
  const summaryOf = (column: Omit<Column, 'role'>): InputSummary =>
    summariseColumn(column, patients)
  const volume = data.volume ? [{ name: volumeName, values: data.volume }] : []
  return {
    baselines,
    siteVariable: siteVariables(data).at(0)?.name ?? null,
    volumeColumn: columns.find((column) => isVolume(data, column))?.name ?? volumeColumn,
    characteristics: [...clinicalVariables(data), ...volume].map(summaryOf),
    acquisition: (data.acquisition ?? []).map(summaryOf),
  }
}

/** One prediction for each sample, given as its rows. */
export function predictBaseline(
  { model, bends }: FittedBaseline,
  variables: Predictors,
  samples: readonly (readonly number[])[],
): Prediction[] {
  const named = byName(variables.columns)
  const bent = bends.flatMap((own) => {
    const column = named.get(own.variable)
    return column ? bentColumn(column, own) : []
  })
  return predictModel(model, { ...variables, columns: [...variables.columns, ...bent] }, samples)
    .predictions
}
