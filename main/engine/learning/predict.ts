import { InputError } from '../input-error'
import type { Predictors } from './dataset'
import type { FittedPipeline } from './fitted'
import { transformPipeline } from './model-inputs'
import { modelKind } from './models'
import { cumulativeHazard } from './models/hazard'
import { probabilitiesOf } from './models/link'
import { leafFinder } from './models/trees'
import { valuesOf } from './training'

export type Prediction = { readonly notes: readonly string[] } & (
  | {
      readonly kind: 'classes'
      /** Row-major: for each row, one for each of the pipeline's classes. */
      readonly probabilities: Float64Array
    }
  | {
      readonly kind: 'survival'
      /** Higher for shorter survival. Only the risks of one fitted model are comparable. */
      readonly risks: Float64Array
    }
)

export function predictPipeline(fitted: FittedPipeline, predictors: Predictors): Prediction {
  const { model, outcome } = fitted
  const { rowCount } = predictors
  const notes: string[] = []
  const columns = valuesOf(transformPipeline(fitted, predictors, (message) => notes.push(message)))
  const scores = modelKind(model).scores(model, columns, rowCount)
  const overflowed = scores.map((output) => output.findIndex((score) => !Number.isFinite(score)))
  const row = overflowed.find((found) => found >= 0)
  if (row !== undefined)
    throw new InputError(
      `Row ${row + 1} has values too large for the model to score. Check its numbers and their units.`,
    )
  if (outcome.kind === 'survival') return { kind: 'survival', risks: scores[0], notes }

  const { classes, learned } = outcome
  const probabilities = new Float64Array(rowCount * classes.length)
  probabilitiesOf(model.link, scores, learned.length).forEach((probability, i) => {
    const row = Math.floor(i / learned.length)
    probabilities[row * classes.length + learned[i % learned.length]] = probability
  })
  return { kind: 'classes', probabilities, notes }
}

/** The last day of the training follow-up, rounded up. Curves are flat after it. */
export function followUpDays({ model }: FittedPipeline): number {
  const grid = 'baseline' in model ? model.baseline?.grid : 'grid' in model && model.grid
  return grid ? grid.stepDays * grid.intervals : 0
}

/** Row-major: for each row, its probability of surviving each of `days`. */
export function predictSurvival(
  fitted: FittedPipeline,
  predictors: Predictors,
  days: readonly number[],
): Float64Array {
  const { model } = fitted
  const { rowCount } = predictors
  const columns = valuesOf(transformPipeline(fitted, predictors))
  const hazards = new Float64Array(rowCount * days.length)
  const add = (row: number, factor: number, curve: readonly number[]): void => {
    for (let t = 0; t < days.length; t++)
      if (curve[t] > 0) hazards[row * days.length + t] += factor * curve[t]
  }
  if ('baseline' in model && model.baseline) {
    const { grid, hazard } = model.baseline
    const curve = days.map((day) => cumulativeHazard(grid, hazard, day))
    const [risks] = modelKind(model).scores(model, columns, rowCount)
    risks.forEach((risk, row) => add(row, Math.exp(risk), curve))
  } else if (model.kind === 'trees' && model.grid) {
    const { grid, trees, rate } = model
    const leavesOf = leafFinder(columns, rowCount)
    for (const tree of trees) {
      const leaves = leavesOf(tree)
      const curves: (number[] | undefined)[] = []
      for (let row = 0; row < rowCount; row++) {
        const leaf = leaves[row]
        const curve = (curves[leaf] ??= days.map((day) =>
          cumulativeHazard(grid, tree.hazard?.[leaf] ?? [], day),
        ))
        add(row, rate, curve)
      }
    }
  } else throw new Error('Only a survival model has survival curves')
  return hazards.map((hazard) => Math.exp(-hazard))
}
