import { type Column, takeNumbers } from '../../learning/dataset'
import { indices, placesOf } from '../../statistics/descriptive'
import { residualOf } from '../../statistics/projection'
import type { Random } from '../../statistics/random'
import { type CohortData, takeCohort } from '../cohort-data'
import { validateWithin } from '../fitting/inner-folds'
import { withNewSitesUnadjusted } from '../fitting/variants'
import { foldsOf, isPooled, type Plan, planOf, referenceScheme } from '../plan'
import { basisOf, filled, referenceTerms } from '../reference/terms'
import { predictWithReference } from '../reference/reference-fold'
import { isReferenceVariable } from '../reference/variables'
import type { Results } from '../results'
import { discriminationOf, finiteOrNull } from '../scoring/discrimination'
import { blocksOf } from '../scoring/evaluation'

/**
 * For each sample, the sample whose outcome it gets. Patients swap only with patients who have the
 * same number of samples at the same sites.
 */
function donorsOf({ samples, data }: Plan, random: Random): Int32Array {
  const siteOf = (sample: number): string => data.dataset.sites?.[samples.rows[sample][0]] ?? ''
  const patients = [...placesOf(samples.patients).values()]
  const kinds = patients.map((own) => JSON.stringify(own.map(siteOf).sort()))
  const donors = indices(samples.patients.length)
  for (const peers of placesOf(kinds).values()) {
    random.shuffle([...peers]).forEach((donor, i) => {
      random
        .shuffle([...patients[donor]])
        .forEach((sample, k) => (donors[patients[peers[i]][k]] = sample))
    })
  }
  return donors
}

/**
 * Shuffles the outcome together with the reference's variables, and with the part of each feature
 * that those variables predict. Only each feature's residual is paired with another patient's
 * outcome. A feature that merely repeats age or volume is therefore as useful after the shuffle as
 * before it.
 */
function shuffled(plan: Plan, random: Random): CohortData {
  const { data, samples } = plan
  const donors = donorsOf(plan, random)
  const firstRows = samples.rows.map(([row]) => row)
  const moved = takeCohort(
    data,
    Array.from(samples.ofRow, (sample) => firstRows[donors[sample]]),
  )
  const basis = basisOf(referenceTerms(plan, indices(data.dataset.rowCount)).columns, firstRows)
  const shifted = (column: Column): Column => {
    if (column.levels || basis.length === 1) return column
    const own = filled(takeNumbers(column.values, firstRows))
    const predicted = residualOf(own, basis).map((rest, sample) => own[sample] - rest)
    const shift = predicted.map((value, sample) => predicted[donors[sample]] - value)
    return {
      ...column,
      values: column.values.map((value, row) => value + shift[samples.ofRow[row]]),
    }
  }
  const { columns, replicates } = data.dataset
  return {
    ...moved,
    dataset: {
      ...data.dataset,
      outcome: moved.dataset.outcome,
      columns: columns.map((column, j) =>
        isReferenceVariable(data, column) ? moved.dataset.columns[j] : shifted(column),
      ),
      replicates: replicates?.map((own) => own.map(shifted)),
    },
  }
}

/** One repeat of the reference plus the features, with every choice made again, after a shuffle. */
export function permutedScore(original: Plan, permutation: number): number | null {
  const random = original.random.fork(`permutation ${permutation}`)
  const { settings } = original
  const scheme = referenceScheme(original)
  // Leave-one-site-out has the same folds after a shuffle, so ComBat keeps the study's setting for
  // new sites.
  const bySite = settings.validation[scheme].use === 'leave-one-site-out'
  const models = bySite ? settings.models : settings.models.map(withNewSitesUnadjusted)
  const plan = planOf(shuffled(original, random), { ...settings, models }, random)
  const folds = foldsOf(plan, scheme, 0).map((fold, number) => {
    const own = random.fork(number)
    const inner = validateWithin(plan, fold.training, own.fork('inner')).scores
    return predictWithReference(plan, fold, inner, referenceTerms(plan, fold.training).columns, own)
  })
  const blocks = blocksOf(folds, { pooled: isPooled(plan, scheme) })
  return finiteOrNull(discriminationOf(plan.samples.outcome, blocks).value())
}

/** `observed` must be the score of a single repeat, as the permuted scores are. */
export function permutationTestOf(
  observed: number,
  scores: readonly (number | null)[],
): Results['permutationTest'] {
  const permuted = scores.filter((score) => score !== null)
  const asGood = permuted.filter((score) => score >= observed - 1e-12).length
  return { observed, permuted, p: (1 + asGood) / (1 + permuted.length) }
}
