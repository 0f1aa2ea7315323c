import type { Cohort, Patient, Value, Variable } from '../../contract/cohort'
import { InputError } from '../../contract/errors'
import { someOf } from '../../contract/messages'
import { mainEndpoint } from '../../contract/table-import'
import { endpointColumnNames } from '../../rules/endpoint-columns'
import { listingOf } from '../../rules/list-cohort'
import { applyFacts } from '../../store/queries/clinical'
import { type CohortChoice, owningCohortId } from '../../store/queries/cohorts'
import {
  addVariables,
  deleteFacts,
  type Fact,
  insertFacts,
  storedFacts,
  subjectOf,
} from '../../store/queries/facts'
import { loadCohort, readCohort, readPatient } from '../../store/queries/load-cohort'
import type { Db } from '../../store/tables'
import type { Workspace } from '../../store/workspace'

export function variableOf(
  { variables, name: cohort }: Pick<Cohort, 'variables' | 'name'>,
  name: string,
): Variable {
  const variable = variables.find(
    (candidate) => candidate.name.toLowerCase() === name.toLowerCase(),
  )
  if (variable) return variable
  const names = someOf(
    variables.map((candidate) => candidate.name),
    30,
  )
  throw new InputError(`The cohort ${cohort} has no variable "${name}". It has: ${names}.`)
}

/**
 * Returns a function that respells a category as these patients have it, so that `lgg` beside `LGG`
 * does not become another class.
 */
export function spellingsInUse(
  patients: readonly Patient[],
  name: string,
): (value: Value | null) => Value | null {
  const normalise = (text: string): string => text.toLowerCase().replace(/\s+/g, ' ')
  const holders = patients.flatMap((patient) => [patient, ...patient.exams])
  const texts = holders
    .map(({ variables }) => variables.get(name))
    .filter((value) => typeof value === 'string')
  const spellings = new Map(texts.map((text) => [normalise(text), text]))
  return (value) => (typeof value === 'string' ? (spellings.get(normalise(value)) ?? value) : value)
}

function parseValue({ name, type }: Variable, value: Value | null): Value | null {
  const text = String(value ?? '').trim()
  if (text === '') return null
  if (type !== 'number') return text
  if (/^[+-]?[\d.]+(e[+-]?\d+)?$/i.test(text) && Number.isFinite(Number(text))) return Number(text)
  throw new InputError(
    `${name} holds numbers, and "${text}" is not one. Write it with a decimal point, or leave it empty.`,
  )
}

/**
 * The facts to store for an edit. If the edit is for one exam, or an exam has a separate value, the
 * patient's value is first moved to the exams. Each exam's change is then stored and logged
 * separately.
 */
async function factsOfEdit(db: Db, { id, patients }: Cohort, fact: Fact): Promise<Fact[]> {
  const held = (await storedFacts(db, [fact])).get(subjectOf(fact)) ?? []
  if ([fact, ...held].every(({ examId }) => examId === null)) return [fact]
  const { exams } = patients[0]
  const shared = held.find(({ examId }) => examId === null)
  if (shared) {
    const examsWithoutValue = exams.filter((exam) => !held.some(({ examId }) => examId === exam.id))
    await deleteFacts(db, [shared])
    await insertFacts(
      db,
      id,
      examsWithoutValue.map((exam) => ({ ...shared, examId: exam.id })),
      shared.source,
    )
  }
  return fact.examId === null ? exams.map((exam) => ({ ...fact, examId: exam.id })) : [fact]
}

/** If a patient's exams have different values, the edit must say which exam it changes. */
function requireOneValue({ code, exams }: Patient, { kind, name }: Fact): void {
  const values = exams.map(({ variables, survival }) =>
    JSON.stringify(kind === 'variable' ? variables.get(name) : survival.get(name.toLowerCase())),
  )
  if (new Set(values).size < 2) return
  throw new InputError(
    `The exams of ${code} (${someOf(exams.map((exam) => exam.name))}) differ in ${name}.`,
    { action: 'Choose the exam to change', setting: 'exam' },
    { action: 'Give every exam this value', setting: 'everyExam', value: 'true' },
  )
}

/** Changes one value by hand, and records the change. */
export async function editFact(
  workspace: Workspace,
  { reason, everyExam, ...given }: Fact & { reason: string; everyExam: boolean },
): Promise<void> {
  await workspace.transaction(async (db) => {
    const cohort = await readPatient(db, given.patientId)
    const [patient] = cohort.patients
    if (given.examId !== null && !patient.exams.some(({ id }) => id === given.examId))
      throw new InputError('That exam belongs to another patient.')
    let fact: Fact = given
    if (given.kind === 'variable') {
      const variable = variableOf(cohort, given.name)
      const everyone = variable.type === 'number' ? [] : (await readCohort(db, cohort)).patients
      const others = everyone.filter(
        ({ id, exams }) => id !== patient.id || (given.examId !== null && exams.length > 1),
      )
      const value = spellingsInUse(others, variable.name)(parseValue(variable, given.value))
      fact = { ...given, name: variable.name, value }
    }
    if (fact.examId === null && !everyExam) requireOneValue(patient, fact)
    await applyFacts(db, cohort.id, await factsOfEdit(db, cohort, fact), {
      origin: 'edit',
      source: '',
      reason,
      replaceEdits: true,
    })
  })
}

/** Adds a variable. Refuses a name that filters and exports already use for another column. */
export async function addVariable(
  workspace: Workspace,
  choice: CohortChoice,
  variable: Variable,
): Promise<void> {
  const cohort = await loadCohort(workspace, choice)
  const { variables, endpoints, sequences } = listingOf(cohort)
  const key = variable.name.toLowerCase()
  if (variables.some(({ name }) => name.toLowerCase() === key))
    throw new InputError(`The cohort has a variable "${variable.name}" already.`)
  const taken = [
    ...['patient', 'exam', 'exclusion', 'mask', ...sequences],
    ...[mainEndpoint, ...endpoints].flatMap((name) => [name, ...endpointColumnNames(name)]),
  ]
  if (taken.includes(key)) {
    throw new InputError(
      `Gyrus uses the name "${variable.name}" for one of its own columns. Choose another name.`,
    )
  }
  await addVariables(workspace.db, owningCohortId(cohort), [variable])
}
