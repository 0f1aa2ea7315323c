import type { Cohort, Patient, Value, Variable } from '../../contract/cohort'
import { InputError } from '../../contract/errors'
import { applyFacts } from '../../store/queries/clinical'
import {
  deleteFacts,
  type Fact,
  insertFacts,
  storedFacts,
  subjectOf,
} from '../../store/queries/facts'
import { readPatient } from '../../store/queries/load-cohort'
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
  const names = variables
    .map((candidate) => candidate.name)
    .slice(0, 30)
    .join(', ')
  throw new InputError(
    `The cohort ${cohort} has no variable "${name}". It has: ${names || 'none'}.`,
  )
}

/** Spells a category as these patients have it, so that `lgg` beside `LGG` makes no third class. */
export function spellingsInUse(
  patients: readonly Patient[],
  name: string,
): (value: Value | null) => Value | null {
  const plain = (text: string): string => text.toLowerCase().replace(/\s+/g, ' ')
  const holders = patients.flatMap((patient) => [patient, ...patient.exams])
  const texts = holders
    .map(({ variables }) => variables.get(name))
    .filter((value) => typeof value === 'string')
  const spellings = new Map(texts.map((text) => [plain(text), text]))
  return (value) => (typeof value === 'string' ? (spellings.get(plain(value)) ?? value) : value)
}

function typed({ name, type }: Variable, value: Value | null): Value | null {
  const text = String(value ?? '').trim()
  if (text === '') return null
  if (type !== 'number') return text
  if (/^[+-]?[\d.]+(e[+-]?\d+)?$/i.test(text) && Number.isFinite(Number(text))) return Number(text)
  throw new InputError(
    `${name} holds numbers, and "${text}" is not one. Write it with a decimal point, or leave it empty.`,
  )
}

/** Moves a value from the patient to each exam that has none of its own, so that one exam's can be cleared. */
async function handToExams(db: Db, { id, patients }: Cohort, fact: Fact): Promise<void> {
  const held = (await storedFacts(db, [fact])).get(subjectOf(fact)) ?? []
  const shared = held.find(({ examId }) => examId === null)
  if (!shared) return
  const heirs = patients[0].exams.filter((exam) => !held.some(({ examId }) => examId === exam.id))
  await deleteFacts(db, [shared])
  await insertFacts(
    db,
    id,
    heirs.map((exam) => ({ ...shared, examId: exam.id })),
    shared.source,
  )
}

/** Changes one value by hand, and records the change. */
export async function editFact(workspace: Workspace, fact: Fact, reason: string): Promise<void> {
  await workspace.transaction(async (db) => {
    const cohort = await readPatient(db, fact.patientId)
    if (fact.examId !== null && !cohort.patients[0].exams.some(({ id }) => id === fact.examId)) {
      throw new InputError("That exam is not this patient's.")
    }
    let checked = fact
    if (fact.kind === 'variable') {
      const variable = variableOf(cohort, fact.name)
      checked = { ...fact, name: variable.name, value: typed(variable, fact.value) }
    }
    if (checked.examId !== null) await handToExams(db, cohort, checked)
    await applyFacts(db, cohort.id, [checked], {
      origin: 'edit',
      source: '',
      reason,
      replaceEdits: true,
    })
  })
}
