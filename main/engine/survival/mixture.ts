import { mean, type Numbers, squaredDeviations, sum } from '../statistics/descriptive'

export interface Component {
  readonly weight: number
  readonly meanDays: number
  readonly sdDays: number
}

export interface Mixture {
  /** The shorter-lived first. */
  readonly components: readonly [Component, Component]
  /** The day, above the shorter mean, at which both components are equally likely. */
  readonly cutDays: number
}

type Pair = [Component, Component]

const fewestTimes = 6
const startingShares = [0.2, 0.35, 0.5, 0.65, 0.8]
/**
 * Without a minimum standard deviation, a component could collapse on to one time, with an infinite
 * likelihood.
 */
const leastRelativeSd = 0.05

function logDensity({ weight, meanDays, sdDays }: Component, day: number): number {
  return Math.log(weight / sdDays) - ((day - meanDays) / sdDays) ** 2 / 2
}

/** Expectation-maximisation, from each time's probability of belonging to the first component. */
function refine(
  days: Float64Array,
  start: Float64Array,
  leastSd: number,
): { pair: Pair; logLikelihood: number } {
  const component = (shares: Float64Array): Component => {
    const total = sum(shares)
    const meanDays = sum(shares.map((share, i) => share * days[i])) / total
    const squares = sum(shares.map((share, i) => share * (days[i] - meanDays) ** 2))
    return {
      weight: total / days.length,
      meanDays,
      sdDays: Math.max(Math.sqrt(squares / total), leastSd),
    }
  }
  let shares = start
  let previous = -Infinity
  for (let steps = 0; ; steps++) {
    const pair: Pair = [component(shares), component(shares.map((share) => 1 - share))]
    let logLikelihood = 0
    shares = days.map((day) => {
      const [a, b] = pair.map((part) => logDensity(part, day))
      logLikelihood += Math.max(a, b) + Math.log1p(Math.exp(-Math.abs(a - b)))
      return 1 / (1 + Math.exp(b - a))
    })
    if (!(logLikelihood - previous > 1e-10) || steps === 2000) return { pair, logLikelihood }
    previous = logLikelihood
  }
}

/** The most likely two-component Gaussian mixture that separates short from long times, if any. */
export function fitMixture(times: Numbers): Mixture | null {
  const days = Float64Array.from(times).sort()
  const leastSd = leastRelativeSd * Math.sqrt(squaredDeviations(days, mean(days)) / days.length)
  if (days.length < fewestTimes || leastSd === 0) return null
  const best = startingShares
    .map((share) =>
      refine(
        days,
        days.map((_, i) => Number(i < share * days.length)),
        leastSd,
      ),
    )
    .filter(({ pair }) => pair.every(({ weight }) => weight * days.length >= 2))
    .sort((a, b) => b.logLikelihood - a.logLikelihood)
    .at(0)
  if (!best) return null
  const [short, long] = best.pair.sort((a, b) => a.meanDays - b.meanDays)
  const isShort = (day: number): boolean => logDensity(short, day) > logDensity(long, day)
  // A narrow short component can still be the more likely one beyond the long component's mean, so
  // search that far.
  let [low, high] = [short.meanDays, Math.max(long.meanDays, short.meanDays + 3 * short.sdDays)]
  if (!isShort(long.meanDays)) high = long.meanDays
  if (!isShort(low) || isShort(high)) return null
  for (let halvings = 0; halvings < 60; halvings++) {
    if (isShort((low + high) / 2)) low = (low + high) / 2
    else high = (low + high) / 2
  }
  return { components: [short, long], cutDays: low }
}
