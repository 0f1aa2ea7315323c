import type { Clinical, Cohort, SurvivalRecord } from '../../contract/cohort'
import { message, someOf } from '../../contract/messages'
import type { StudyOutcome } from '../../contract/study'
import { inOneSpelling, levelsOf } from '../../engine/cohort/categories'
import { maxClasses, readClasses, withCounts } from '../../engine/cohort/classes'
import { type Findings, sameText, variableNamed } from './findings'

export interface OutcomeReader {
  /** Empty unless a variable gives the class. */
  readonly classes: readonly string[]
  /** The variable that gives the class. */
  readonly variable: string | null
  readonly label: (clinical: Clinical) => number | null
  readonly survival: (clinical: Clinical) => SurvivalRecord | null
  /** Why a case has no usable outcome, or null if it has one. */
  readonly exclusionReason: (clinical: Clinical) => string | null
}

export const otherOutcome = { action: 'Choose another outcome', setting: 'outcome' }

function survivalReader(
  cohort: Cohort,
  asked: string | undefined,
): { endpoint?: string; read: OutcomeReader['survival'] } {
  const { endpoints } = cohort
  const endpoint =
    asked === undefined && endpoints.length === 1
      ? endpoints[0]
      : endpoints.find((name) => sameText(name, asked ?? 'overall'))
  return { endpoint, read: ({ survival }) => survival.get(endpoint ?? '') ?? null }
}

function classReader(
  { variable: asked, classes: named }: Extract<StudyOutcome, { use: 'classes' }>,
  cohort: Cohort,
  cases: readonly Clinical[],
  { problems, notes }: Findings,
): Omit<OutcomeReader, 'survival'> | null {
  const variable = variableNamed(cohort.variables, asked)?.name
  if (!variable) {
    problems.push(
      message(
        `The study predicts the variable ${asked}, and the cohort has: ${someOf(cohort.variables.map(({ name }) => name))}.`,
        otherOutcome,
        {
          action: "To try the method, let the tumour's labels stand in for the classes",
          setting: 'outcome',
          value: 'labels',
        },
      ),
    )
    return null
  }
  const written = cases.map(({ variables }) => variables.get(variable)?.toString() ?? null)
  const values = inOneSpelling(written)
  const levels = levelsOf(values)
  const classes = named.length > 0 ? named : levels.map((name) => ({ name, values: [] }))
  const listValues = { action: "List each class's values", setting: 'outcome.classes' }
  if (classes.length > maxClasses) {
    const cause = `${variable} has ${classes.length} different values, too many for classes.`
    problems.push(message(cause, listValues))
    return null
  }
  const { labels, unplaced } = readClasses(values, classes)
  if (new Set(labels.filter((label) => label >= 0)).size < Math.max(2, classes.length)) {
    const wanted =
      named.length > 0
        ? `the classes ${someOf(named.map(({ name }) => name))}`
        : 'two classes or more'
    problems.push(
      message(
        `The study needs ${wanted}, and ${variable} has the values: ${withCounts(levels, values)}.`,
        listValues,
        {
          action: 'Take the values as they are',
          setting: 'outcome',
          value: variable,
        },
      ),
    )
  } else if (unplaced.length > 0)
    notes.push(`Values of ${variable} that are in no class: ${withCounts(unplaced, values)}.`)
  const classOf = new Map(written.map((value, n) => [value, labels[n]]))
  const label = ({ variables }: Clinical): number | null => {
    const index = classOf.get(variables.get(variable)?.toString() ?? null) ?? -1
    return index < 0 ? null : index
  }
  const exclusionReason = (clinical: Clinical): string | null => {
    if (!clinical.variables.has(variable)) return `No value of ${variable}`
    return label(clinical) === null ? `Their ${variable} is in none of the classes` : null
  }
  return { classes: classes.map(({ name }) => name), variable, label, exclusionReason }
}

/** With no outcome, as for a prediction, every case can be used. */
export function outcomeReader(
  outcome: StudyOutcome | undefined,
  cohort: Cohort,
  cases: readonly Clinical[],
  findings: Findings,
): OutcomeReader {
  const asked = outcome?.use === 'survival' ? outcome.endpoint : undefined
  const { endpoint, read } = survivalReader(cohort, asked)
  const open = {
    classes: [],
    variable: null,
    label: () => null,
    survival: read,
    exclusionReason: () => null,
  }
  if (outcome?.use === 'classes')
    return { ...open, ...classReader(outcome, cohort, cases, findings) }
  if (outcome?.use !== 'survival') return open
  if (endpoint)
    return {
      ...open,
      exclusionReason: (clinical) => (read(clinical) ? null : 'No survival record'),
    }
  findings.problems.push(
    cohort.endpoints.length === 0
      ? 'The study needs survival, and the cohort has none. Import a table with a time and an event column, or give the manifest the columns survival_days and event.'
      : message(
          `The cohort has no endpoint named ${asked ?? 'overall'}. It has: ${someOf(cohort.endpoints)}.`,
          { ...otherOutcome, example: 'survival:NAME' },
        ),
  )
  return open
}
