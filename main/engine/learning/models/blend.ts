import * as z from 'zod'
import { hasShape, limits, list, numbers, positive } from '../stored'
import { addScaled, range, vectors } from '../vectors'
import { baseline } from './hazard'
import type { ModelKind } from './kind'
import { linearScores } from './linear'
import { link } from './link'
import { areWellFormed, forestScores, forestShape, inputsSplitOn, renumbered } from './trees'

/** A softened value approaches, and never reaches, this many robust standard deviations. */
export const SOFT_LIMIT = 2

/** The robust z-score of a value is value / unit − shift. */
const softening = z.tuple([positive, z.number()])
export type Softening = [unit: number, shift: number]

/** score = base + weights × softened inputs + rate × the sum of the trees' values on those. */
export const blendSchema = z.strictObject({
  kind: z.literal('blend'),
  link,
  /** By input. A covariate has none, and is read as it is. */
  softenings: list(softening.nullable(), limits.columns),
  /** By output, then by input. */
  weights: list(numbers, limits.classes),
  ...forestShape,
  /** By input: about how far it moves the training rows' scores. */
  importances: numbers,
  baseline: baseline.optional(),
})
export type BlendModel = z.infer<typeof blendSchema>

/** Leaves ordinary values nearly as they are, and draws outliers in smoothly. Order is kept. */
export function soften(value: number, unit: number, shift: number): number {
  const score = value / unit - shift
  return score / Math.sqrt(1 + (score * score) / (SOFT_LIMIT * SOFT_LIMIT))
}

export function softenedColumns(
  softenings: BlendModel['softenings'],
  columns: readonly Float64Array[],
  rowCount: number,
): Float64Array[] {
  return vectors(columns.length, rowCount).map((softened, j) => {
    const [own, values] = [softenings[j], columns[j]]
    if (!own) return values
    const [unit, shift] = own
    for (let row = 0; row < rowCount; row++) softened[row] = soften(values[row], unit, shift)
    return softened
  })
}

export const blend: ModelKind<BlendModel> = {
  scores(model, columns, rowCount) {
    const softened = softenedColumns(model.softenings, columns, rowCount)
    const intercepts = model.base.map(() => 0)
    const scores = linearScores({ intercepts, weights: model.weights }, softened, rowCount)
    forestScores(model, softened, rowCount).forEach((own, k) => addScaled(scores[k], 1, own))
    return scores
  },
  fits: (model, inputs, outputs) =>
    model.link !== 'probability' &&
    model.softenings.length === inputs &&
    model.importances.length === inputs &&
    hasShape(model.weights, outputs, inputs) &&
    (model.link === 'risk') === (model.baseline !== undefined) &&
    areWellFormed(model, inputs, outputs),
  compact(model, inputs) {
    const isSplitOn = inputsSplitOn(model, inputs)
    const used = range(inputs).filter((j) => isSplitOn[j] || model.weights.some((row) => row[j]))
    const take = <Item>(items: Item[]): Item[] => used.map((j) => items[j])
    return {
      used,
      model: {
        ...model,
        softenings: take(model.softenings),
        weights: model.weights.map(take),
        trees: renumbered(model.trees, used, inputs),
        importances: take(model.importances),
      },
    }
  },
}
