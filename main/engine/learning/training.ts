import { type ClassOutcome, type Dataset, type Outcome, takeRows } from './dataset'

/** Weighted rows. After the essential steps every value is finite, and no column is categorical. */
export interface Training<O extends Outcome = Outcome> extends Dataset {
  readonly outcome: O
  readonly weights: Float64Array
}

export function takeTraining<O extends Outcome>(
  training: Training<O>,
  rows: ArrayLike<number>,
): Training<O> {
  return takeRows(training, rows) as Training<O>
}

export function valuesOf({ columns }: Pick<Dataset, 'columns'>): Float64Array[] {
  return columns.map(({ values }) => values)
}

export function classTotals({ classes, labels }: ClassOutcome, weights?: Float64Array): number[] {
  const totals = classes.map(() => 0)
  for (let row = 0; row < labels.length; row++) totals[labels[row]] += weights?.[row] ?? 1
  return totals
}

/** Renumbers the classes that occur, so that no learner meets an empty one. */
export function withoutAbsentClasses(outcome: ClassOutcome): {
  outcome: ClassOutcome
  present: number[]
} {
  const present = classTotals(outcome).flatMap((total, label) => (total > 0 ? [label] : []))
  if (present.length === outcome.classes.length) return { present, outcome }
  return {
    present,
    outcome: {
      kind: 'classes',
      classes: present.map((label) => outcome.classes[label]),
      labels: outcome.labels.map((label) => present.indexOf(label)),
    },
  }
}

/** Whether the rows differ in outcome at all: two classes, or an event. */
export function isInformative(outcome: Outcome): boolean {
  return outcome.kind === 'classes'
    ? outcome.labels.some((label) => label !== outcome.labels[0])
    : outcome.events.includes(1) && outcome.events.length > 1
}

/** A 0/1 column for each class; for two classes, only the second's. */
export function classIndicators({ classes, labels }: ClassOutcome): Float64Array[] {
  return classes
    .map((_, k) => new Float64Array(labels).map((label) => Number(label === k)))
    .slice(classes.length === 2 ? 1 : 0)
}
