import type { ComparedRegion, RegionAgreement } from '../contract/mask-comparison'
import { mean, median } from '../engine/statistics/descriptive'
import { groupBy } from './group-by'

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
