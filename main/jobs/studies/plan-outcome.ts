import type { Clinical, Cohort, SurvivalRecord } from '../../contract/cohort'
import type { StudyOutcome } from '../../contract/study'
import { someOf } from '../../formats/table/table'
import { type Findings, inNaturalOrder, sameText, variableNamed } from './findings'

export interface OutcomeReader {
  /** Empty unless a variable gives the class. */
  readonly classes: readonly string[]
  /** The variable that gives it. */
  readonly variable: string | null
  readonly label: (clinical: Clinical) => number | null
  readonly survival: (clinical: Clinical) => SurvivalRecord | null
  /** Why a case cannot be used, if it cannot. */
  readonly lack: (clinical: Clinical) => string | null
}

const mostClasses = 20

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
  { problems }: Findings,
): Omit<OutcomeReader, 'survival'> | null {
  const variable = variableNamed(cohort.variables, asked)?.name
  if (!variable) {
    problems.push(
      `The study predicts the variable ${asked}, and the cohort has: ${someOf(cohort.variables.map(({ name }) => name))}. ` +
        `Import it, or name another in outcome (--outcome NAME). To try the method, the tumour's labels can stand in for the classes (--outcome labels).`,
    )
    return null
  }
  const values = inNaturalOrder(
    cases.flatMap(({ variables }) => variables.get(variable) ?? []).map(String),
  )
  const classes = named.length > 0 ? named : values.map((name) => ({ name, values: [] }))
  const classOf = new Map(
    values.map((value) => [
      value,
      classes.findIndex(({ name, values: others }) =>
        [name, ...others].some((other) => sameText(other, value)),
      ),
    ]),
  )
  const found = new Set([...classOf.values()].filter((index) => index >= 0))
  if (classes.length > mostClasses) {
    problems.push(
      `${variable} has ${classes.length} different values, too many for classes. Group them in outcome.classes.`,
    )
  } else if (found.size < Math.max(2, classes.length)) {
    const wanted =
      named.length > 0
        ? `the classes ${someOf(named.map(({ name }) => name))}`
        : 'two classes or more'
    problems.push(
      `The study needs ${wanted}, and ${variable} has the values: ${someOf(values)}. List each class's values in outcome.classes, or take the values as they are (--outcome ${variable}).`,
    )
  }
  const label = ({ variables }: Clinical): number | null => {
    const index = variables.has(variable)
      ? (classOf.get(String(variables.get(variable))) ?? -1)
      : -1
    return index < 0 ? null : index
  }
  const lack = (clinical: Clinical): string | null => {
    if (!clinical.variables.has(variable)) return `No value of ${variable}`
    return label(clinical) === null ? `Their ${variable} is in none of the classes` : null
  }
  return { classes: classes.map(({ name }) => name), variable, label, lack }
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
  const open = { classes: [], variable: null, label: () => null, survival: read, lack: () => null }
  if (outcome?.use === 'classes')
    return { ...open, ...classReader(outcome, cohort, cases, findings) }
  if (outcome?.use !== 'survival') return open
  if (endpoint)
    return { ...open, lack: (clinical) => (read(clinical) ? null : 'No survival record') }
  findings.problems.push(
    cohort.endpoints.length === 0
      ? 'The study needs survival, and the cohort has none. Import a table with a time and an event column, or give the manifest the columns survival_days and event.'
      : `The cohort has no endpoint named ${asked ?? 'overall'}. Name one of these in outcome (--outcome survival:NAME): ${someOf(cohort.endpoints)}.`,
  )
  return open
}
