import { contributions } from '../learning/contributions'
import type { Predictors } from '../learning/dataset'
import { sum } from '../statistics/descriptive'
import type { FinalModel } from '../validation/fitting/final-model'

export interface Driver {
  readonly name: string
  /** Its part of all contributions, -1 to 1: positive towards the predicted class, or higher risk. */
  readonly share: number
}

const mostDrivers = 8

/**
 * The features that drove each sample's prediction. Members and rows are on different scales, so
 * each counts by its shares; those that were outvoted do not count.
 */
export function driversOf(
  { members }: FinalModel,
  predictors: Predictors,
  samples: readonly (readonly number[])[],
  predictedClasses: readonly (string | null)[],
): Driver[][] {
  const byMember = members.map(({ pipeline }) => contributions(pipeline, predictors))
  return samples.map((rows, sample) => {
    const totals = new Map<string, number>()
    let voters = 0
    for (const { names, values, classes } of byMember) {
      for (const row of rows) {
        const size = sum(values[row].map(Math.abs))
        if (size === 0 || (classes && classes[row] !== predictedClasses[sample])) continue
        names.forEach((name, j) =>
          totals.set(name, (totals.get(name) ?? 0) + values[row][j] / size),
        )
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
