import { argMax } from '../statistics/descriptive'
import type { Predictors } from './dataset'
import type { FittedPipeline } from './fitted'
import { transformPipeline } from './model-inputs'
import { type Model, modelKind } from './models'
import { softenedColumns } from './models/blend'
import { classPairs, probabilitiesOf } from './models/link'
import { childOf, LEAF, type Forest } from './models/trees'
import { valuesOf } from './training'
import { range, vectors } from './vectors'

export interface Contributions {
  /** The names of `fitted.features`. */
  readonly names: readonly string[]
  readonly scale: 'risk' | 'log-odds' | 'probability'
  /**
   * For classes, by row: the class that the contributions refer to. By default it is the most
   * probable class.
   */
  readonly classes?: readonly string[]
  /** By row, then by feature: how far that feature moves the row from a typical training row. */
  readonly values: readonly Float64Array[]
}

interface Focus {
  /** The class that every row's contributions refer to, as an index into the pipeline's classes. */
  readonly towards?: number
  /**
   * For models that need one prediction per feature: only these features are tried, and the others
   * get 0.
   */
  readonly only?: ReadonlySet<string>
}

/** Saabas' attribution: each split on a row's path is credited with the change that it makes. */
function alongPaths(
  { trees, rate, base }: Forest,
  columns: readonly Float64Array[],
  row: number,
  mix: readonly number[],
  out: Float64Array,
): void {
  for (const tree of trees)
    for (let node = 0; tree.feature[node] !== LEAF;) {
      const child = childOf(tree, node, columns, row)
      mix.forEach((share, k) => {
        const change = tree.value[child * base.length + k] - tree.value[node * base.length + k]
        out[tree.feature[node]] += rate * share * change
      })
      node = child
    }
}

/** The mix of the outputs that is one class's probability, or its mean log odds against the others. */
function mixFor({ link }: Model, label: number, classCount: number): number[] {
  const rivals = Math.max(classCount - 1, 1)
  if (link === 'pairwise')
    return classPairs(classCount).map(
      ([a, b]) => (Number(b === label) - Number(a === label)) / rivals,
    )
  return range(classCount).map((k) => (k === label ? 1 : link === 'softmax' ? -1 / rivals : 0))
}

/**
 * For linear models, trees and their blend, a row's contributions add up to its score less that of a typical row.
 * For the others, each is the probability lost when that feature alone is set to its training mean.
 */
export function contributions(
  fitted: FittedPipeline,
  predictors: Predictors,
  { towards, only }: Focus = {},
): Contributions {
  const { model, outcome, features } = fitted
  const { rowCount } = predictors
  const columns = valuesOf(transformPipeline(fitted, predictors))
  const values = vectors(rowCount, features.length)
  const names = features.map(({ name }) => name)
  const k = outcome.kind === 'classes' ? outcome.learned.length : 1
  const probabilitiesFor = (given: readonly Float64Array[]): Float64Array =>
    probabilitiesOf(model.link, modelKind(model).scores(model, given, rowCount), k)
  const p = probabilitiesFor(columns)
  const wanted = outcome.kind === 'classes' ? outcome.learned.indexOf(towards ?? -1) : -1
  const labels = range(rowCount).map((row) =>
    wanted >= 0 ? wanted : argMax(p.subarray(row * k, (row + 1) * k)),
  )

  const isAdditive = model.kind === 'linear' || model.kind === 'trees' || model.kind === 'blend'
  if (isAdditive) {
    const asRead = (given: Float64Array[], count: number): Float64Array[] =>
      model.kind === 'blend' ? softenedColumns(model.softenings, given, count) : given
    const read = asRead(columns, rowCount)
    const typical = asRead(
      features.map(({ mean }) => Float64Array.of(mean)),
      1,
    )
    values.forEach((out, row) => {
      const mix = mixFor(model, labels[row], k)
      if ('trees' in model) alongPaths(model, read, row, mix, out)
      if ('weights' in model)
        typical.forEach(([centre], j) =>
          mix.forEach(
            (share, output) =>
              (out[j] += share * model.weights[output][j] * (read[j][row] - centre)),
          ),
        )
    })
  } else
    features.forEach(({ name, mean }, j) => {
      if (only && !only.has(name)) return
      const without = probabilitiesFor(columns.with(j, new Float64Array(rowCount).fill(mean)))
      labels.forEach(
        (label, row) => (values[row][j] = p[row * k + label] - without[row * k + label]),
      )
    })

  if (outcome.kind === 'survival') return { names, scale: 'risk', values }
  return {
    names,
    scale: isAdditive && model.link !== 'probability' ? 'log-odds' : 'probability',
    classes: labels.map((label) => outcome.classes[outcome.learned[label]]),
    values,
  }
}
