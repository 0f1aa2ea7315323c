import { z95 } from '../statistics/normal'
import { exitsOf, type Survival } from './survival'

export type IntervalScale = 'plain' | 'log' | 'log-log'

/** The estimate from a day on which some follow-up ended, by an event or by censoring. */
export interface SurvivalStep {
  readonly day: number
  readonly atRisk: number
  readonly events: number
  readonly censored: number
  readonly survival: number
  /** Greenwood's. */
  readonly standardError: number
  readonly low: number
  readonly high: number
}

function interval(survival: number, logError: number, scale: IntervalScale): [number, number] {
  if (survival === 0 || survival === 1) return [survival, survival]
  const margin = z95 * logError
  if (scale === 'plain') return [survival * (1 - margin), survival * (1 + margin)]
  if (scale === 'log') return [survival * Math.exp(-margin), survival * Math.exp(margin)]
  const power = Math.exp(-margin / Math.log(survival))
  return [survival ** power, survival ** (1 / power)]
}

/** `inflation` multiplies the variance behind the intervals. */
export function kaplanMeier(
  cases: Survival,
  scale: IntervalScale = 'log-log',
  inflation = 1,
): SurvivalStep[] {
  let remaining = cases.days.length
  let survival = 1
  let logVariance = 0
  return exitsOf(cases).map(({ day, ...exit }) => {
    const [atRisk, events, censored] = [remaining, exit.events.length, exit.censored.length]
    remaining -= events + censored
    survival *= 1 - events / atRisk
    if (survival > 0) logVariance += events / (atRisk * (atRisk - events))
    const [low, high] = interval(survival, Math.sqrt(inflation * logVariance), scale)
    const standardError = survival * Math.sqrt(logVariance)
    const bounds = { low: Math.max(low, 0), high: Math.min(high, 1) }
    return { day, atRisk, events, censored, survival, standardError, ...bounds }
  })
}

/**
 * Null if the curve stays above 0.5. If it is flat at exactly 0.5, the middle of that stretch is
 * used, as in R.
 */
export function medianSurvival(steps: readonly SurvivalStep[]): number | null {
  const reaches = steps.find(({ survival }) => survival <= 0.5 + 1e-9)
  const passes = steps.find(({ survival }) => survival < 0.5 - 1e-9)
  return reaches ? (reaches.day + (passes ?? reaches).day) / 2 : null
}
