import type { Agreement } from '../engine/image/agreement'
import { mean, median } from '../engine/statistics/descriptive'
import { groupBy } from './group-by'

/** One region of one exam. */
export interface ComparedRegion extends Agreement {
  readonly subject: string
  readonly region: string
}

/** One region over all the exams. */
export interface RegionAgreement {
  readonly region: string
  readonly exams: number
  readonly meanDice: number
  readonly medianDice: number
  readonly worstDice: number
  /** Over the exams that have a distance; null where none has. */
  readonly medianHausdorff95Mm: number | null
  /** The second reader's volume less the first's. */
  readonly meanVolumeDifferenceMl: number
}

export interface MaskComparison {
  readonly rows: readonly ComparedRegion[]
  readonly summary: readonly RegionAgreement[]
  /** The rows as CSV or JSON, unless they were written to a file. */
  readonly text: string
}

export function summariseAgreement(rows: readonly ComparedRegion[]): RegionAgreement[] {
  return [...groupBy(rows, ({ region }) => region)].map(([region, own]) => {
    const dice = own.map((row) => row.dice)
    const distances = own.flatMap(({ hausdorff95Mm }) => hausdorff95Mm ?? [])
    return {
      region,
      exams: own.length,
      meanDice: mean(dice),
      medianDice: median(dice),
      worstDice: Math.min(...dice),
      medianHausdorff95Mm: distances.length > 0 ? median(distances) : null,
      meanVolumeDifferenceMl: mean(own.map(({ firstMl, secondMl }) => secondMl - firstMl)),
    }
  })
}

/** What the reader with no name is called. */
export const unnamedReader = 'main'
