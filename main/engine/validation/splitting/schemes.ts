import * as z from 'zod'
import { type Message, message } from '../../message'
import type { Dataset } from '../../learning/dataset'
import { placesOf } from '../../statistics/descriptive'
import type { Random } from '../../statistics/random'
import { type Choice, type Entry, entryOf } from '../../table'
import { type Fold, holdingOut, type PatientRows, pairedFolds, rowsOf, strataOf } from './folds'

type Cohort = Pick<Dataset, 'patients' | 'outcome' | 'sites'>

/** A way of dividing patients between training and testing. */
export interface Scheme<Params extends z.ZodObject = z.ZodObject> extends Entry<Params> {
  /**
   * Whether held-out patients are ranked across folds. Otherwise only patients scored by one and
   * the same fitted model are compared, so that differences of scale between fits cannot matter.
   */
  readonly pooled: boolean
  /**
   * Says why the scheme cannot be used on these patients. The study check asks this before
   * measuring.
   */
  obstacle?(known: { readonly siteCount: number }): Message | undefined
  describe(params: z.output<Params>): string
  /** One repeat. Within it no patient is held out twice. */
  split(cohort: Cohort, params: z.output<Params>, random: Random): Fold[]
}

const scheme = <Params extends z.ZodObject>(entry: Scheme<Params>): Scheme => entry

const repeats = (usual: number): z.ZodDefault<z.ZodInt> =>
  z
    .int()
    .min(1)
    .max(10_000)
    .default(usual)
    .describe('How many times the patients are divided afresh.')

const repeated = (count: number): string => (count > 1 ? `, ${count} repeats` : '')

const kFold = scheme({
  id: 'k-fold',
  doc: 'Repeated stratified k-fold cross-validation. The usual choice.',
  params: z.object({
    folds: z
      .int()
      .min(2)
      .max(100)
      .default(5)
      .describe('How many parts the patients are divided into.'),
    repeats: repeats(5),
  }),
  pooled: false,
  describe: (params) =>
    `stratified ${params.folds}-fold cross-validation${repeated(params.repeats)}`,
  split: (cohort, { folds }, random) => pairedFolds(cohort, folds, random),
})

const leaveOneOut = scheme({
  id: 'leave-one-out',
  doc: 'Each patient is predicted by a model of the others.',
  params: z.object({
    rebalance: z
      .boolean()
      .default(true)
      .describe(
        'Also drop one training patient of each other class. Without this, the class of the held-out patient is always the one that training is short of, which biases the AUC downwards.',
      ),
  }),
  pooled: true,
  describe: ({ rebalance }) => `leave-one-patient-out${rebalance ? ', rebalanced' : ''}`,
  split(cohort, { rebalance }, random) {
    const strata = strataOf(cohort)
    const donors = rebalance && cohort.outcome.kind === 'classes' ? strata : []
    return strata.flatMap((stratum) =>
      stratum.map((rows) => {
        const dropped = donors
          .filter((other) => other !== stratum && other.length > 1)
          .map((other) => other[random.integer(other.length)])
        const { training } = holdingOut(rowsOf([rows, ...dropped]), cohort.patients.length)
        return { training, heldOut: rowsOf([rows]) }
      }),
    )
  },
})

const holdOut = scheme({
  id: 'hold-out',
  doc: 'One stratified share of the patients is kept for testing. Wasteful in a small cohort.',
  params: z.object({
    share: z.number().min(0.05).max(0.9).default(0.3).describe('The share of patients held out.'),
    repeats: repeats(1),
  }),
  pooled: false,
  describe: (params) => `hold-out of ${Math.round(100 * params.share)}%${repeated(params.repeats)}`,
  split(cohort, { share }, random) {
    const heldOut = strataOf(cohort).flatMap((stratum) => {
      const count = Math.max(1, Math.round(share * stratum.length))
      return random.shuffle(stratum).slice(0, Math.min(count, stratum.length - 1))
    })
    return [holdingOut(rowsOf(heldOut).sort(), cohort.patients.length)]
  },
})

const leaveOneSiteOut = scheme({
  id: 'leave-one-site-out',
  doc: 'Each site is predicted by a model of the others: the nearest thing to external validation.',
  params: z.object({}),
  pooled: false,
  describe: () => 'leave-one-site-out',
  obstacle({ siteCount }) {
    if (siteCount >= 2) return undefined
    return message(
      'Leave-one-site-out needs patients from two sites or more.',
      { action: 'Name the variable that holds the site', setting: 'site' },
      { action: 'Use k-fold cross-validation instead', setting: '.use', value: 'k-fold' },
    )
  },
  split({ patients, sites }) {
    const bySite = [...placesOf(sites ?? [])].sort(([a], [b]) => (a < b ? -1 : 1))
    return bySite.map(([, rows]) => {
      // A patient who was also scanned elsewhere must not be trained on there.
      const held = new Set(rows.map((row) => patients[row]))
      const { training, heldOut } = holdingOut(Int32Array.from(rows), patients.length)
      return { training: training.filter((row) => !held.has(patients[row])), heldOut }
    })
  },
})

const bootstrap = scheme({
  id: 'bootstrap',
  doc: 'Patients are drawn with replacement, within each class. All copies of a patient stay on one side.',
  params: z.object({
    repeats: repeats(200),
    test: z
      .enum(['out-of-bag', 'half'])
      .default('out-of-bag')
      .describe('Test on the patients who were not drawn, or on half of those who were.'),
  }),
  pooled: false,
  describe: ({ repeats: count, test }) =>
    `${count} bootstrap samples, ${test === 'half' ? 'split in halves' : 'tested out of bag'}`,
  split(cohort, { test }, random) {
    const training: PatientRows[] = []
    const heldOut: PatientRows[] = []
    for (const stratum of strataOf(cohort)) {
      const draws = stratum.map(() => stratum[random.integer(stratum.length)])
      const drawn = new Set(draws)
      const tested =
        test === 'half'
          ? random.shuffle([...drawn]).slice(0, Math.floor(drawn.size / 2))
          : stratum.filter((rows) => !drawn.has(rows))
      for (const rows of tested) {
        drawn.delete(rows)
        heldOut.push(rows)
      }
      for (const rows of draws) if (drawn.has(rows)) training.push(rows)
    }
    return heldOut.length > 0
      ? [{ training: rowsOf(training).sort(), heldOut: rowsOf(heldOut).sort() }]
      : []
  },
})

export const schemes: readonly Scheme[] = [kFold, leaveOneOut, holdOut, leaveOneSiteOut, bootstrap]

export const repeatsOf = (choice: Choice): number => Number(choice.repeats ?? 1)

/** The folds of one repeat, which depend on nothing but the patients and the seed. */
export function splitRepeat(
  cohort: Cohort,
  choice: Choice,
  repeat: number,
  random: Random,
): Fold[] {
  return entryOf(schemes, choice.use).split(cohort, choice, random.fork(`${choice.use} ${repeat}`))
}

export const describeScheme = (choice: Choice): string =>
  entryOf(schemes, choice.use).describe(choice)

/**
 * A pooled scheme compares patients who were scored by different fits, and each fit is biased
 * against the patient that it left out. A reference with a few categories then scores far too low,
 * so noise seems to add to it. Added value therefore needs a scheme that compares patients within
 * folds.
 */
export function withFoldsForReference(validation: Choice[]): Choice[] {
  const allPooled = validation.every(({ use }) => entryOf(schemes, use).pooled)
  return allPooled ? [...validation, { use: 'k-fold', folds: 5, repeats: 2 }] : validation
}
