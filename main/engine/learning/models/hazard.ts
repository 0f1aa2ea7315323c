import * as z from 'zod'
import { argMax } from '../../statistics/descriptive'
import { baselineHazard } from '../../survival/cox'
import type { SurvivalOutcome } from '../dataset'
import { index, list, positive } from '../stored'

const MAX_INTERVALS = 60

/**
 * Equal intervals from day 0. Curves are stored on this grid, so that no patient's exact time is
 * stored.
 */
export const timeGrid = z.strictObject({ stepDays: positive, intervals: index.min(1).max(1000) })
export type TimeGrid = z.infer<typeof timeGrid>

/** The hazard that accrues in those intervals of a grid that have any. */
export const hazard = list(z.tuple([index, z.number().nonnegative()]), 1000)
export type Hazard = z.infer<typeof hazard>

/** The hazard at a risk score of 0, in a proportional-hazards model. */
export const baseline = z.strictObject({ grid: timeGrid, hazard })
export type Baseline = z.infer<typeof baseline>

/** Covers the follow-up in steps of 1, 2 or 5 times a power of ten. */
export function gridFor({ days }: SurvivalOutcome): TimeGrid {
  const longest = days[argMax(days)] || 1
  const power = 10 ** Math.floor(Math.log10(longest / MAX_INTERVALS))
  const stepDays = power * ([1, 2, 5].find((m) => m * power * MAX_INTERVALS >= longest) ?? 10)
  return { stepDays, intervals: Math.ceil(longest / stepDays) }
}

/** Gathers a cumulative hazard, given at each event day, into the grid's intervals. */
export function hazardOn(
  { stepDays, intervals }: TimeGrid,
  { days, cumulativeHazard }: { days: readonly number[]; cumulativeHazard: readonly number[] },
): Hazard {
  const accrued: Hazard = []
  days.forEach((day, t) => {
    const interval = Math.min(Math.max(Math.ceil(day / stepDays) - 1, 0), intervals - 1)
    if (accrued.at(-1)?.[0] !== interval) accrued.push([interval, 0])
    accrued[accrued.length - 1][1] += cumulativeHazard[t] - (t > 0 ? cumulativeHazard[t - 1] : 0)
  })
  return accrued
}

export function baselineOf(
  risks: Float64Array,
  outcome: SurvivalOutcome,
  weights: Float64Array,
): Baseline {
  const grid = gridFor(outcome)
  return { grid, hazard: hazardOn(grid, baselineHazard(risks, outcome, weights)) }
}

/** Hazard accrues evenly within an interval, and stops at the end of the grid. */
export function cumulativeHazard({ stepDays }: TimeGrid, accrued: Hazard, day: number): number {
  let sum = 0
  for (const [interval, amount] of accrued)
    sum += amount * Math.min(Math.max(day / stepDays - interval, 0), 1)
  return sum
}
