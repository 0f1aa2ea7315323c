import type { Dataset } from '../../learning/dataset'
import { indices, placesOf } from '../../statistics/descriptive'
import type { Random } from '../../statistics/random'

/** Row numbers. No patient has rows on both sides. */
export interface Fold {
  readonly training: Int32Array
  readonly heldOut: Int32Array
}

export type Patients = Pick<Dataset, 'patients' | 'outcome'>

/** The rows of one patient. */
export type PatientRows = readonly number[]

/**
 * Patients grouped by outcome, smallest group first: by the classes that their rows have, or by
 * whether they had an event. They are in order of name, so the order of the rows does not matter.
 */
export function strataOf({ patients, outcome }: Patients): PatientRows[][] {
  const byName = [...placesOf(patients)].sort(([a], [b]) => (a < b ? -1 : 1))
  const values = outcome.kind === 'classes' ? outcome.labels : outcome.events
  const keys = byName.map(([, rows]) => [...new Set(rows.map((row) => values[row]))].sort().join())
  return [...placesOf(keys).values()]
    .map((places) => places.map((place) => byName[place][1]))
    .sort((a, b) => a.length - b.length)
}

export function rowsOf(patients: readonly PatientRows[]): Int32Array {
  return Int32Array.from(patients.flat())
}

/** Holds some rows out and trains on all the others. */
export function holdingOut(heldOut: Int32Array, rowCount: number): Fold {
  const held = new Uint8Array(rowCount)
  for (const row of heldOut) held[row] = 1
  return { training: indices(rowCount).filter((row) => !held[row]), heldOut }
}

/** Stratified k-fold by patient. With fewer patients than folds, each patient is a fold. */
export function patientFolds(dataset: Patients, foldCount: number, random: Random): Fold[] {
  const dealt = strataOf(dataset).flatMap((stratum) => random.shuffle(stratum))
  const count = Math.min(foldCount, dealt.length)
  return Array.from({ length: count }, (_, fold) => {
    const heldOut = rowsOf(dealt.filter((_, place) => place % count === fold))
    return holdingOut(heldOut.sort(), dataset.patients.length)
  })
}

/**
 * Like `patientFolds`, but with fewer folds if needed, so that each holds two patients to compare.
 */
export function pairedFolds(dataset: Patients, foldCount: number, random: Random): Fold[] {
  const most = Math.max(2, Math.ceil(new Set(dataset.patients).size / 2))
  return patientFolds(dataset, Math.min(foldCount, most), random)
}
