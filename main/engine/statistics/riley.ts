import { sum } from './descriptive'
import { normalQuantile } from './normal'

// The least sample size for developing a prediction model: Riley and colleagues (Statistics in Medicine,
// 2019) for two classes and survival, and Pate and colleagues (2023) for several classes. Every R² is
// Cox and Snell's. The constants, 1.96 included, are those of the R package pmsampsize.

const targetShrinkage = 0.9
/** The allowed difference between the apparent and the adjusted Nagelkerke R². */
const mostOptimism = 0.05
const riskMargin = 0.05
/** With no earlier study, the authors advise assuming this share of the highest possible R². */
const conventionalShare = 0.15

export interface Criteria {
  readonly rSquared: number
  readonly highestRSquared: number
  /** Patients for each candidate parameter, so that the coefficients need shrinking by at most 10%. */
  readonly shrinkage: number
  /** The same, so that the model's apparent fit is at most 0.05 too good. */
  readonly optimism: number
  /** Patients to estimate each class's share within 0.05. Survival has none: see `riskInterval`. */
  readonly overallRisk: number | null
}

const perParameter = (rSquared: number, shrinkage: number): number =>
  1 / ((shrinkage - 1) * Math.log(1 - rSquared / shrinkage))

/** To three decimals, so that the printed value gives the same sample size in another program. */
const rounded = (rSquared: number): number => Math.max(Number(rSquared.toFixed(3)), 0.001)

function criteriaFor(highestRSquared: number, assumed?: number): Omit<Criteria, 'overallRisk'> {
  const rSquared = assumed ?? rounded(conventionalShare * highestRSquared)
  return {
    rSquared,
    highestRSquared,
    shrinkage: perParameter(rSquared, targetShrinkage),
    optimism: perParameter(rSquared, rSquared / (rSquared + mostOptimism * highestRSquared)),
  }
}

const highestOfClasses = (shares: readonly number[]): number =>
  1 - Math.exp(2 * sum(shares.map((share) => share * Math.log(share))))

export function binaryCriteria(prevalence: number, rSquared?: number): Criteria {
  return {
    ...criteriaFor(highestOfClasses([prevalence, 1 - prevalence]), rSquared),
    overallRisk: (1.96 / riskMargin) ** 2 * prevalence * (1 - prevalence),
  }
}

/** `eventShare` is the event rate times the mean follow-up. */
export function survivalCriteria(eventShare: number, rSquared?: number): Criteria {
  const highest = 1 - Math.exp(2 * eventShare * (Math.log(eventShare) - 1))
  return { ...criteriaFor(highest, rSquared), overallRisk: null }
}

/** Shrinkage is judged for each pair of classes, and the shares by simultaneous intervals. */
export function multinomialCriteria(shares: readonly number[]): Criteria {
  const whole = criteriaFor(highestOfClasses(shares))
  const pairs = shares.flatMap((first, k) =>
    shares.slice(k + 1).map((second) => {
      const both = first + second
      const rSquared = conventionalShare * highestOfClasses([first / both, second / both])
      return perParameter(rSquared, targetShrinkage) / both
    }),
  )
  const z = normalQuantile(0.025 / shares.length)
  return {
    ...whole,
    shrinkage: Math.max(...pairs),
    optimism: (shares.length - 1) * whole.optimism,
    overallRisk: Math.max(...shares.map((share) => (z / riskMargin) ** 2 * share * (1 - share))),
  }
}

/** The number of patients that each criterion asks for, and the largest of those numbers. */
export interface PatientsNeeded {
  readonly shrinkage: number
  readonly optimism: number
  readonly overallRisk: number | null
  readonly all: number
}

export function patientsNeeded(criteria: Criteria, parameters: number): PatientsNeeded {
  const shrinkage = Math.ceil(parameters * criteria.shrinkage)
  const optimism = Math.ceil(parameters * criteria.optimism)
  const overallRisk = criteria.overallRisk && Math.ceil(criteria.overallRisk)
  return { shrinkage, optimism, overallRisk, all: Math.max(shrinkage, optimism, overallRisk ?? 0) }
}

/**
 * The risk of an event by `time` at a constant `rate`. Its 95% interval is for a total person-time
 * of `followUp`.
 */
export function riskInterval(
  rate: number,
  time: number,
  followUp: number,
): { value: number; low: number; high: number } {
  const [value, low, high] = [0, -1.96, 1.96].map(
    (z) => 1 - Math.exp(-Math.max(rate + z * Math.sqrt(rate / followUp), 0) * time),
  )
  return { value, low, high }
}

/**
 * The R² that an AUC implies for two normal classes of equal variance (Riley, Van Calster and
 * Collins, 2020). It integrates by the midpoint rule.
 */
export function rSquaredOfAuc(auc: number, prevalence: number): number {
  const distance = Math.SQRT2 * normalQuantile(Math.min(auc, 0.999))
  const step = 0.02
  let gain = 0
  for (let x = -8; x < distance + 8; x += step) {
    const densities = [x, x - distance].map((z) => Math.exp(-(z * z) / 2) / Math.sqrt(2 * Math.PI))
    const mixed = (1 - prevalence) * densities[0] + prevalence * densities[1]
    gain += step * (1 - prevalence) * densities[0] * Math.log(densities[0] / mixed)
    gain += step * prevalence * densities[1] * Math.log(densities[1] / mixed)
  }
  return rounded(1 - Math.exp(-2 * gain))
}

/**
 * The R² that a C-index implies, through Royston's D and O'Quigley's R² (Riley and colleagues,
 * 2019).
 */
export function rSquaredOfConcordance(index: number, eventShare: number): number {
  const d = 5.5 * (index - 0.5) + 10.26 * (index - 0.5) ** 3
  // O'Quigley's R² is v / (1 + v), where v is the variance of the log hazard.
  const variance = (Math.PI / 8) * d ** 2
  return rounded(1 - (1 + variance) ** -eventShare)
}
