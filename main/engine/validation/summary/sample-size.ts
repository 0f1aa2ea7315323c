import type { Column } from '../../learning/dataset'
import { classTotals } from '../../learning/training'
import { mean, sum } from '../../statistics/descriptive'
import {
  binaryCriteria,
  type Criteria,
  multinomialCriteria,
  patientsNeeded,
  riskInterval,
  rSquaredOfAuc,
  rSquaredOfConcordance,
  survivalCriteria,
} from '../../statistics/riley'
import { takeSurvival } from '../../survival/survival'
import type { Plan } from '../plan'
import { patientWeights } from '../splitting/samples'
import { firstSamples } from '../scoring/risk-groups'
import type { Estimate } from '../scoring/scores'
import { middleHorizon } from '../scoring/survival-scores'
import type { SampleSize } from '../result-parts'

const daysPerYear = 365.25

function parametersOf({ values, levels }: Column): number {
  const first = values.find(Number.isFinite)
  if (levels) return Math.max(new Set(values.filter(Number.isFinite)).size - 1, 0)
  return Number(values.some((value) => Number.isFinite(value) && value !== first))
}

type Assumptions = Pick<SampleSize, 'shares' | 'followUp'> & {
  readonly conventional: Criteria
  readonly heldOut?: Criteria
}

function assumptionsOf(plan: Plan, discrimination: number): Assumptions {
  const { outcome } = plan.samples
  if (outcome.kind === 'survival') {
    const { days, events } = takeSurvival(outcome, firstSamples(plan))
    const share = mean(events)
    const { horizonsDays } = plan.settings
    return {
      shares: [],
      followUp: {
        eventsPerYear: (daysPerYear * sum(events)) / sum(days),
        meanYears: mean(days) / daysPerYear,
        day: horizonsDays[middleHorizon(horizonsDays)],
      },
      conventional: survivalCriteria(share),
      heldOut: survivalCriteria(share, rSquaredOfConcordance(discrimination, share)),
    }
  }
  // The criteria count patients, so the samples of one patient share a weight of 1.
  const totals = classTotals(outcome, patientWeights(plan.samples.patients))
  const shares = totals.map((total) => total / sum(totals))
  if (shares.length > 2)
    return { shares, followUp: null, conventional: multinomialCriteria(shares.filter(Boolean)) }
  return {
    shares,
    followUp: null,
    conventional: binaryCriteria(shares[1]),
    heldOut: binaryCriteria(shares[1], rSquaredOfAuc(discrimination, shares[1])),
  }
}

export function sampleSizeOf(plan: Plan, headline: Estimate): SampleSize {
  const columns = [...new Set(plan.arms.flatMap((arm) => arm.columns))]
  const [features, covariates] = ['feature', 'covariate'].map((wanted) =>
    sum(columns.filter(({ role }) => role === wanted).map(parametersOf)),
  )
  const { shares, followUp, conventional, heldOut } = assumptionsOf(plan, headline.value)
  const scenario = (
    basis: 'conventional' | 'held-out',
    criteria: Criteria,
  ): SampleSize['scenarios'][number] => {
    const { rSquared, highestRSquared, shrinkage, optimism } = criteria
    const patients = patientsNeeded(criteria, Math.max(features + covariates, 1))
    const risk =
      followUp &&
      riskInterval(
        followUp.eventsPerYear,
        followUp.day / daysPerYear,
        followUp.meanYears * patients.all,
      )
    const supportedParameters = Math.floor(
      firstSamples(plan).length / Math.max(shrinkage, optimism),
    )
    return { basis, rSquared, highestRSquared, patients, risk, supportedParameters }
  }
  // A score near chance implies an R² near 0 and an unlimited sample size, so it gives no scenario.
  const isInformed = heldOut && headline.low > 0.5 && heldOut.rSquared < heldOut.highestRSquared
  return {
    parameters: { features, covariates },
    shares,
    followUp,
    scenarios: [
      scenario('conventional', conventional),
      ...(isInformed ? [scenario('held-out', heldOut)] : []),
    ],
  }
}
