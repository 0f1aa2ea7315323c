import { InputError } from '../../contract/errors'
import { type Outcome, takeOutcome } from '../../engine/learning/dataset'
import { fewestToSummarise } from '../../engine/model/distribution'
import { countsOf, type ExternalValidation } from '../../engine/model/external-validation'
import { placesOf } from '../../engine/statistics/descriptive'
import { type SampledRows, samplesOf } from '../../engine/validation/splitting/samples'
import { cutSurvival } from '../../engine/validation/survival-classes'
import type { Cases } from './cases'

export interface ScoredCases {
  /** Indices into the usable samples. */
  readonly scored: readonly number[]
  readonly samples: SampledRows
  readonly cohort: ExternalValidation['cohort']
  /** A sentence with the counts of the samples that were left out. */
  readonly leftOut: string
}

/**
 * Converts survival to the classes used in training. A patient censored before the cut gets the
 * label −1.
 */
export function cutAt(outcome: Outcome, cutDays: number): Outcome {
  if (outcome.kind === 'classes') return outcome
  const rows = Array.from(outcome.days, (_, row) => String(row))
  const all = { rowCount: rows.length, columns: [], patients: rows, samples: rows, outcome }
  const { samples, outcome: known } = cutSurvival({ dataset: all }, cutDays).data.dataset
  if (known.kind === 'survival') return known
  const labels = new Int32Array(rows.length).fill(-1)
  samples.forEach((row, n) => (labels[Number(row)] = known.labels[n]))
  return { ...known, labels }
}

/**
 * The samples that a validation can use. Throws if there are too few to score, or to keep patients
 * anonymous.
 */
export function scoredCases(
  { table, ids, samples: all, usable }: Cases,
  patients: readonly string[],
  outcome: Outcome,
  trainedOn: ReadonlySet<string>,
): ScoredCases {
  const reasons = usable.map(({ rows: [row] }) => {
    if (trainedOn.has(patients[row])) return 'Among the training patients'
    const known = outcome.kind === 'classes' ? outcome.labels[row] >= 0 : outcome.days[row] >= 0
    return known ? null : 'No known outcome'
  })
  const failed = all.filter(({ failure }) => failure !== null)
  const groups = placesOf([...reasons, ...failed.map(() => 'No prediction could be made')])
  const scored = groups.get(null) ?? []
  const counts = [...groups].flatMap(([reason, own]) =>
    reason ? { reason, samples: own.length } : [],
  )
  const leftOut = counts.map(({ reason, samples }) => `${reason}: ${samples}. `).join('')

  const byRow = <Item>(of: (sample: number, row: number) => Item): Item[] =>
    scored.flatMap((sample) => usable[sample].rows.map((row) => of(sample, row)))
  const samples = samplesOf(
    {
      patients: byRow((sample) => patients[usable[sample].rows[0]]),
      samples: byRow((sample) => String(sample)),
      outcome: takeOutcome(
        outcome,
        byRow((_, row) => row),
      ),
    },
    byRow((_, row) => ids.texts[row]),
  )
  const cohort = { ...countsOf(samples), leftOut: counts }
  const example = failed.slice(0, 1).map(({ rows, failure }) => `${ids.texts[rows[0]]}: ${failure}`)
  const refuse = (cause: string): never => {
    throw new InputError(
      `${table.path} ${cause}. ${leftOut}${example.join() || 'Add more patients.'}`,
    )
  }
  if (cohort.patients < fewestToSummarise) {
    refuse(
      `leaves ${cohort.patients} patients to validate on, and a report of fewer than ${fewestToSummarise} would describe individuals`,
    )
  }
  if (cohort.events === 0 || cohort.classes.filter((own) => own.patients > 0).length === 1)
    refuse('leaves only patients with the same outcome to validate on')
  return { scored, samples, cohort, leftOut: leftOut.trim() }
}
