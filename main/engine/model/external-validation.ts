import { argMax, placesOf } from '../statistics/descriptive'
import type { Random } from '../statistics/random'
import { stepAt, type Survival, takeSurvival } from '../survival/survival'
import { riskGroupsOf } from '../validation/scoring/risk-groups'
import { countPatients, type Prediction, type Samples } from '../validation/splitting/samples'
import { scorePredictions } from '../validation/scoring/score-predictions'
import type { Calibration, Estimate, Scores } from '../validation/scoring/scores'
import { type Drift, fewestToSummarise } from './distribution'
import { describeHeadline, headlineOf, type Performance } from './performance'
import { recalibrate } from './recalibrate'

export interface SurvivalGroups {
  readonly groups: readonly {
    readonly name: string
    readonly patients: number
    /** Kaplan-Meier estimates on round days alone, since each step of the curve is a patient. */
    readonly points: readonly (Estimate & { readonly day: number; readonly atRisk: number })[]
  }[]
  readonly logRankP: number
}

/** The results.json of an external validation. It holds aggregates alone. */
export interface ExternalValidation {
  readonly format: 1
  readonly gyrusVersion: string
  readonly seed: number
  readonly model: {
    readonly name: string
    readonly question: string
    readonly fingerprint: string
    readonly notice: string | null
    readonly patients: number
    readonly performance: Performance
  }
  readonly headline: Performance['headline']
  readonly verdict: string
  readonly warnings: readonly string[]
  readonly cohort: {
    readonly patients: number
    readonly samples: number
    readonly classes: readonly { readonly name: string; readonly patients: number }[]
    readonly events: number | null
    readonly leftOut: readonly { readonly reason: string; readonly samples: number }[]
  }
  /** Of the model as it was sent. */
  readonly scores: Scores
  readonly survivalGroups: SurvivalGroups | null
  /** Fitted to and scored on the same patients, so it validates nothing. */
  readonly recalibrated: {
    readonly slope: number
    readonly intercepts: readonly number[]
    readonly scores: Scores
  } | null
  /** The largest shift first. */
  readonly drift: readonly Drift[]
}

const resamples = 1000

function withoutSmallBins<Own extends { calibration: Calibration }>(own: Own): Own {
  const bins = own.calibration.bins.filter(({ samples }) => samples >= fewestToSummarise)
  return { ...own, calibration: { ...own.calibration, bins } }
}

export function scoreExternally(
  samples: Samples,
  predictions: readonly Prediction[],
  horizonsDays: readonly number[],
  random: Random,
): Pick<ExternalValidation, 'headline' | 'scores' | 'recalibrated'> {
  const score = (own: readonly Prediction[]): Scores => {
    const scores = scorePredictions(
      samples,
      own,
      { horizonsDays, resamples },
      random.fork('resamples'),
    )
    return scores.kind === 'classes'
      ? { ...scores, classes: scores.classes.map(withoutSmallBins) }
      : { ...scores, horizons: scores.horizons.map(withoutSmallBins) }
  }
  const scores = score(predictions)
  const fit = recalibrate(samples.outcome, predictions, horizonsDays)
  return {
    headline: headlineOf(scores),
    scores,
    recalibrated: fit && {
      slope: fit.slope,
      intercepts: fit.intercepts,
      scores: score(fit.predictions),
    },
  }
}

/** Each patient counts once. Null unless every group is large enough to show. */
export function survivalGroupsOf(
  { patients, outcome }: Samples,
  survival: Survival,
  predictions: readonly Prediction[],
): SurvivalGroups | null {
  const cases = [...placesOf(patients).values()].map(([first]) => first)
  const byClass = outcome.kind === 'classes'
  const { groups, tickDays, logRank } = riskGroupsOf(
    takeSurvival(survival, cases),
    cases.map((i) => (byClass ? argMax(predictions[i]) : Number(predictions[i][0] > 0.5))),
    byClass ? outcome.classes.map((name) => `predicted ${name}`) : ['low risk', 'high risk'],
  )
  if (groups.some((group) => group.patients < fewestToSummarise)) return null
  return {
    groups: groups.map(({ name, patients: count, steps, atRisk }) => {
      const days = steps.map(({ day }) => day)
      const on = (key: 'survival' | 'low' | 'high', day: number): number =>
        stepAt(
          days,
          steps.map((step) => step[key]),
          day,
          1,
        )
      const points = tickDays.map((day, n) => ({
        day,
        value: on('survival', day),
        low: on('low', day),
        high: on('high', day),
        atRisk: atRisk[n],
      }))
      return { name, patients: count, points }
    }),
    logRankP: logRank.p,
  }
}

export function countsOf(samples: Samples): Omit<ExternalValidation['cohort'], 'leftOut'> {
  const { outcome, patients } = samples
  const names = outcome.kind === 'classes' ? outcome.classes : []
  return {
    patients: new Set(patients).size,
    samples: patients.length,
    classes: names.map((name, label) => ({
      name,
      patients: countPatients(
        samples,
        (i) => outcome.kind === 'classes' && outcome.labels[i] === label,
      ),
    })),
    events: outcome.kind === 'survival' ? countPatients(samples, (i) => outcome.events[i]) : null,
  }
}

export function externalVerdict(
  found: Performance['headline'],
  home: Performance['headline'],
  patients: number,
): string {
  const chance =
    found.low > 0.5
      ? 'It does better than chance here.'
      : found.high < 0.5
        ? 'It does worse than chance here: check how the outcome is coded.'
        : 'There is no evidence that it does better than chance here.'
  const relation = home.value > found.high ? 'above' : home.value < found.low ? 'below' : 'within'
  return `On these ${patients} patients the model has ${found.metric === 'auc' ? 'an' : 'a'} ${describeHeadline(found)}. ${chance} Its figure on its own cohort, ${home.value.toFixed(3)}, lies ${relation} that interval.`
}

/** The customary least number of the rarer outcome for an external validation. */
const enoughOutcomes = 100

export function externalWarnings(
  cohort: ExternalValidation['cohort'],
  drift: readonly Drift[],
  trainingPatients: number,
): string[] {
  const shifts = drift.flatMap(({ shift }) => (shift === null ? [] : Math.abs(shift)))
  const moved = shifts.filter((shift) => shift >= 1).length
  const gaps = drift.filter(
    ({ training, external }) => external.missing - training.missing >= 0.25,
  ).length
  const rarest = Math.min(
    cohort.events ?? Infinity,
    ...cohort.classes.map(({ patients }) => patients),
  )
  const same =
    cohort.patients === trainingPatients &&
    shifts.length > 0 &&
    shifts.every((shift) => shift < 0.02)
  const counted = cohort.events === null ? 'The smallest class has' : 'The event was seen in'
  return [
    same &&
      'These patients look like the training patients: as many, with the same means. If they are, this is no validation, and its figures are too high.',
    moved > 0 &&
      `The means of ${moved} of ${drift.length} inputs lie a standard deviation or more from their training means. Check the scanners, the preprocessing and the units.`,
    gaps > 0 &&
      `${gaps} of ${drift.length} inputs are missing far more often than in training, and were filled in.`,
    rarest < enoughOutcomes &&
      `${counted} ${rarest} patients. With fewer than about ${enoughOutcomes}, calibration is uncertain.`,
  ].filter((warning) => warning !== false)
}
