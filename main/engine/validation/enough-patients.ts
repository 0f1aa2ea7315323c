import type { Dataset } from '../learning/dataset'
import { countPatients } from './splitting/samples'

/** Validation needs one patient to hold out, and two to estimate a mean and a variance. */
const fewestPatients = 3

export function classPatients(dataset: Dataset): number[] {
  const { outcome } = dataset
  if (outcome.kind === 'survival') return []
  return outcome.classes.map((_, label) =>
    countPatients(dataset, (row) => outcome.labels[row] === label),
  )
}

/** Says why there are too few patients to validate a model. Undefined if there are enough. */
export function shortfallOf(dataset: Dataset): string | undefined {
  const { outcome } = dataset
  if (outcome.kind === 'survival') {
    const events = countPatients(dataset, (row) => outcome.events[row])
    return events < fewestPatients
      ? `validation needs ${fewestPatients} patients with an event, and there are ${events}`
      : undefined
  }
  if (outcome.classes.length < 2) return 'the outcome has fewer than two classes'
  const small = classPatients(dataset).flatMap((count, label) =>
    count < fewestPatients ? [`"${outcome.classes[label]}" has ${count}`] : [],
  )
  return small.length > 0
    ? `validation needs ${fewestPatients} patients in each class, and ${small.slice(0, 5).join(', ')}`
    : undefined
}
