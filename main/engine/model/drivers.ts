import { contributions } from '../learning/contributions'
import type { Predictors } from '../learning/dataset'
import type { FittedPipeline } from '../learning/fitted'
import { matchInputs } from '../learning/model-inputs'
import { byName } from '../learning/transforms/kind'
import { sum } from '../statistics/descriptive'
import type { FinalModel } from '../validation/fitting/final-model'

export interface Driver {
  readonly name: string
  /** Its part of all contributions, -1 to 1: positive towards the predicted class, or higher risk. */
  readonly share: number
}

const mostDrivers = 8

/**
 * Names a model's feature for one row. All indicators of a categorical input take the row's own
 * category, since `sex=F` also moves the prediction of a man, by being 0.
 */
function namerOf(
  pipeline: FittedPipeline,
  predictors: Predictors,
): (feature: string, row: number) => string {
  const inputs = byName(matchInputs(pipeline, predictors, () => undefined))
  const sources = new Map(
    pipeline.transforms
      .flatMap((transform) => (transform.kind === 'indicators' ? transform.columns : []))
      .flatMap(({ name, indicators }) => indicators.map((own) => [own.name, inputs.get(name)])),
  )
  return (feature, row) => {
    const source = sources.get(feature)
    if (!source?.levels) return feature
    const { name, levels, values } = source
    return Number.isNaN(values[row])
      ? `${name} (taken as ${levels[0]})`
      : `${name}=${levels[values[row]]}`
  }
}

/**
 * The features that drove each sample's prediction. Members and rows are on different scales, so
 * each counts by its shares; those that were outvoted do not count.
 */
export function driversOf(
  { members, threshold }: FinalModel,
  predictors: Predictors,
  samples: readonly (readonly number[])[],
  predictedClasses: readonly (string | null)[],
): Driver[][] {
  // A threshold can predict the less probable class, so each member then speaks for both classes.
  const sides = threshold && threshold.value !== 0.5 ? [0, 1] : [undefined]
  const byMember = members.flatMap(({ pipeline }) =>
    sides.map((towards) => ({
      ...contributions(pipeline, predictors, { towards }),
      nameOf: namerOf(pipeline, predictors),
    })),
  )
  return samples.map((rows, sample) => {
    const totals = new Map<string, number>()
    let voters = 0
    for (const { names, values, classes, nameOf } of byMember) {
      for (const row of rows) {
        const parts = new Map<string, number>()
        names.forEach((feature, j) => {
          const name = nameOf(feature, row)
          parts.set(name, (parts.get(name) ?? 0) + values[row][j])
        })
        const size = sum([...parts.values()].map(Math.abs))
        if (size === 0 || (classes && classes[row] !== predictedClasses[sample])) continue
        for (const [name, part] of parts) totals.set(name, (totals.get(name) ?? 0) + part / size)
        voters++
      }
    }
    return [...totals]
      .filter(([, total]) => total !== 0)
      .map(([name, total]) => ({ name, share: total / voters }))
      .sort((a, b) => Math.abs(b.share) - Math.abs(a.share))
      .slice(0, mostDrivers)
  })
}
