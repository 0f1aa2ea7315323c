import { placesOf } from '../statistics/descriptive'
import type { Random } from '../statistics/random'
import { stepAt, type Survival, takeSurvival } from '../survival/survival'
import type { FinalModel } from '../validation/fitting/final-model'
import { predictedClass } from '../validation/scoring/predicted-class'
import { riskGroupsOf } from '../validation/scoring/risk-groups'
import { countPatients, type Prediction, type Samples } from '../validation/splitting/samples'
import { scorePredictions } from '../validation/scoring/score-predictions'
import type { Calibration, Estimate, Scores } from '../validation/scoring/scores'
import type { ScoreRatio } from '../validation/result-parts'
import { conclusionOf, formatGain, siteSentences } from '../validation/inference/verdict'
import { noInformation } from '../validation/reference/baselines'
import { type Drift, fewestToSummarise, type InputSummary } from './distribution'
import { type ExternalComparison, externalResamples } from './external-comparison'
import { describeHeadline, headlineOf, type Performance } from './performance'
import { recalibrate } from './recalibrate'
import { referenceName } from './reference'

export interface SurvivalGroups {
  readonly groups: readonly {
    readonly name: string
    readonly patients: number
    /**
     * Kaplan-Meier estimates on round days only. Each step of the full curve would reveal one
     * patient's time.
     */
    readonly points: readonly (Estimate & { readonly day: number; readonly atRisk: number })[]
  }[]
  readonly logRankP: number
}

/** One variable among the training patients and among the new ones. Null where it is not known. */
export interface Characteristic {
  readonly name: string
  readonly training: InputSummary | null
  readonly external: InputSummary | null
}

/** The results.json of an external validation. It holds only aggregate figures. */
export interface ExternalValidation extends ExternalComparison {
  readonly format: 1
  readonly gyrusVersion: string
  readonly seed: number
  /** Whether the model was trained, or is validated, on synthetic patients. */
  readonly synthetic: boolean
  readonly model: {
    readonly name: string
    readonly question: string
    readonly fingerprint: string
    readonly notice: string | null
    readonly patients: number
    readonly classPatients: readonly number[]
    readonly events: number | null
    readonly performance: Performance
    /** Null where the most probable class is predicted, and for survival. */
    readonly threshold?: NonNullable<FinalModel['threshold']> | null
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
  /** The clinical variables and the volume, for the table of the cohort. */
  readonly characteristics: readonly Characteristic[]
  /** Voxel sizes and scanners. */
  readonly acquisition: readonly Characteristic[]
  /** The scores of the model as it was received, with no recalibration. */
  readonly scores: Scores
  /** The odds or hazard ratios of the model's feature score. Older results have none. */
  readonly scoreRatios?: readonly ScoreRatio[]
  readonly survivalGroups: SurvivalGroups | null
  /**
   * The recalibration is fitted to the patients on whom it is scored, so these scores are
   * optimistic.
   */
  readonly recalibrated: {
    readonly slope: number
    readonly intercepts: readonly number[]
    readonly scores: Scores
  } | null
  /** The largest shift first. */
  readonly drift: readonly Drift[]
}

function withoutSmallBins<Own extends { calibration: Calibration }>(own: Own): Own {
  const bins = own.calibration.bins.filter(({ samples }) => samples >= fewestToSummarise)
  return { ...own, calibration: { ...own.calibration, bins } }
}

export function scoreExternally(
  samples: Samples,
  predictions: readonly Prediction[],
  { horizonsDays, threshold }: Pick<FinalModel, 'horizonsDays' | 'threshold'>,
  random: Random,
): Pick<ExternalValidation, 'headline' | 'scores' | 'recalibrated'> {
  const score = (own: readonly Prediction[], above?: number): Scores => {
    const scores = scorePredictions(
      samples,
      own,
      { horizonsDays, resamples: externalResamples, threshold: above },
      random.fork('resamples'),
    )
    return scores.kind === 'classes'
      ? { ...scores, classes: scores.classes.map(withoutSmallBins) }
      : { ...scores, horizons: scores.horizons.map(withoutSmallBins) }
  }
  const scores = score(predictions, threshold?.value)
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
  threshold?: number,
): SurvivalGroups | null {
  const cases = [...placesOf(patients).values()].map(([first]) => first)
  const byClass = outcome.kind === 'classes'
  const { groups, tickDays, logRank } = riskGroupsOf(
    takeSurvival(survival, cases),
    cases.map((i) =>
      byClass ? predictedClass(predictions[i], threshold) : Number(predictions[i][0] > 0.5),
    ),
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

/** `comparison.reference` is null where the features' added value could not be judged. */
export function externalVerdict(
  found: Performance['headline'],
  home: Performance['headline'],
  { patients, classes }: ExternalValidation['cohort'],
  { addedValue, reference, baselines, sites }: ExternalComparison,
  usesImages: boolean,
): string {
  const metric = found.metric === 'auc' ? 'AUC' : 'C-index'
  const chance =
    found.low > 0.5
      ? 'It does better than chance here.'
      : found.high < 0.5
        ? 'It does worse than chance here: check how the outcome is coded.'
        : 'There is no evidence that it does better than chance here.'
  const relation = home.value > found.high ? 'above' : home.value < found.low ? 'below' : 'within'
  const parts = baselines
    .filter(({ name }) => name !== noInformation && name !== referenceName)
    .map(({ name, value }) => `${name} ${value.toFixed(3)}`)
  const unbeaten = baselines
    .filter(({ gain }) => !(gain.difference.low > 0))
    .map(({ name }) => name)
  const informed = reference && reference.variables.length > 0
  return [
    reference
      ? conclusionOf(addedValue, reference)
      : 'Whether the features add anything could not be judged on these patients.',
    !usesImages && 'The model holds no image feature.',
    `On these ${patients} patients the model has ${found.metric === 'auc' ? 'an' : 'a'} ${describeHeadline(found)}.`,
    (informed || !reference || found.high < 0.5) && chance,
    `Its figure on its own cohort, ${home.value.toFixed(3)}, lies ${relation} that interval.`,
    ...(sites
      ? siteSentences(
          sites,
          classes.map(({ name }) => name),
          metric,
        )
      : []),
    informed &&
      `The reference model scores ${reference.alone.value.toFixed(3)}${sites ? ' within sites' : ''}, so the model's gain is ${formatGain(reference.gain)}.`,
    parts.length > 0 && `The baselines score: ${parts.join(', ')}.`,
    // Without this, a clear gain over the reference would seem to contradict the first sentence.
    informed &&
      reference.gain.difference.low > 0 &&
      unbeaten.length > 0 &&
      `To add value, it must also beat every baseline, and it is not clearly better than: ${unbeaten.join(', ')}.`,
  ]
    .filter(Boolean)
    .join(' ')
}

/** A difference of a tenth in voxel size or field strength changes many texture features. */
const notableShare = 0.1

/** Says how these scans differ from the training scans, where they do. */
export function acquisitionWarnings(acquisition: readonly Characteristic[]): string[] {
  const differences = acquisition.flatMap(({ name, training, external }) => {
    const [then, now] = [training, external].map((own) => own?.moments?.mean)
    return then !== undefined && now !== undefined && Math.abs(now - then) > notableShare * then
      ? `${name} is ${Number(now.toPrecision(3))} here and was ${Number(then.toPrecision(3))} in training`
      : []
  })
  return differences.length > 0
    ? [
        `These scans differ from the training scans, which can change the features. On average, ${differences.join('; ')}.`,
      ]
    : []
}

/** The usual minimum number of patients with the rarer outcome for an external validation. */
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
