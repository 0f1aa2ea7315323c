import { contributions } from '../learning/contributions'
import type { Predictors } from '../learning/dataset'
import type { FittedPipeline } from '../learning/fitted'
import { matchInputs } from '../learning/model-inputs'
import { byName } from '../learning/transforms/kind'
import { sum } from '../statistics/descriptive'
import type { FinalModel } from '../validation/fitting/final-model'

export interface Driver {
  readonly name: string
  /**
   * Its share of all contributions, from -1 to 1. A positive share favours the predicted class, or
   * a higher risk.
   */
  readonly share: number
}

const mostDrivers = 8

/**
 * Names a model's feature for one row. All indicators of an input are named by the row's own value,
 * since `sex=F` also moves the prediction of a man, and `age=missing` that of a patient with an age.
 */
function namerOf(
  pipeline: FittedPipeline,
  predictors: Predictors,
): (feature: string, row: number) => string {
  const inputs = byName(matchInputs(pipeline, predictors, () => undefined))
  const encodings = new Map(
    pipeline.transforms
      .flatMap((transform) => (transform.kind === 'indicators' ? transform.columns : []))
      .flatMap((encoding) =>
        [encoding, ...encoding.indicators].map(({ name }) => [name, encoding] as const),
      ),
  )
  return (feature, row) => {
    const encoding = encodings.get(feature)
    const source = encoding && inputs.get(encoding.name)
    if (!source) return feature
    const { name, levels, values } = source
    const value = values[row]
    if (!levels) return Number.isFinite(value) ? name : `${name}=missing`
    if (value in levels) return `${name}=${levels[value]}`
    // Model files of the first release treat a missing or unknown level as the reference level.
    if (!encoding.known) return `${name} (taken as ${levels[0]})`
    return `${name}=${Number.isNaN(value) ? 'missing' : 'any other level'}`
  }
}

/**
 * The features that drove each sample's prediction. Voting models and rows are on different scales,
 * so their contributions are averaged as shares. Voters that lost the vote do not count.
 */
export function driversOf(
  { members, threshold }: FinalModel,
  predictors: Predictors,
  samples: readonly (readonly number[])[],
  predictedClasses: readonly (string | null)[],
): Driver[][] {
  // With a threshold, the less probable class can be predicted. So get the contributions towards
  // both classes.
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
