import type { Edit } from '../../contract/cohort'
import { groupBy } from '../../rules/group-by'
import type { Db } from '../tables'
import { batches } from './batches'
import {
  deleteFacts,
  type Fact,
  insertFacts,
  type StoredFact,
  storedFacts,
  subjectOf,
} from './facts'

export interface Change {
  readonly origin: Edit['origin']
  /** Names the table that the facts come from. Empty for an edit. */
  readonly source: string
  readonly reason: string
  readonly replaceEdits: boolean
  /** Whether this import creates the exam. No earlier edit can apply to a new exam. */
  readonly isNewExam?: (examId: number) => boolean
}

/** What storing some facts would do. */
export interface FactChanges {
  readonly added: readonly Fact[]
  readonly removed: readonly StoredFact[]
  /** One entry for each value that is replaced, and for each edit by hand. */
  readonly history: readonly { readonly fact: Fact; readonly before: Fact['value'] }[]
  /** How many values differ from the table's, but are kept because they were edited by hand. */
  readonly keptEdits: number
}

/** For each subject, the exams (null for the patient) whose last change was made by hand. */
async function handEdited(db: Db, cohortId: number): Promise<Map<string, (number | null)[]>> {
  const edits = await db
    .selectFrom('edits')
    .innerJoin('patients', 'patients.id', 'patientId')
    .select(['patientId', 'examId', 'kind', 'name', 'origin'])
    .where('cohortId', '=', cohortId)
    .orderBy('edits.id')
    .execute()
  const byHand = (history: typeof edits): (number | null)[] => {
    const since = history.slice(
      Math.max(
        0,
        history.findLastIndex(({ examId }) => examId === null),
      ),
    )
    const last = new Map(since.map(({ examId, origin }) => [examId, origin]))
    return [...last].filter(([, origin]) => origin === 'edit').map(([examId]) => examId)
  }
  return new Map(
    [...groupBy(edits, subjectOf)].map(([subject, history]) => [subject, byHand(history)]),
  )
}

const same = (a: Fact['value'], b: Fact['value']): boolean =>
  a === b || JSON.stringify(a) === JSON.stringify(b)

/**
 * Whether a table's fact would undo a manual edit. `editedExamId` is null for an edit of the whole
 * patient.
 */
function wouldUndo(
  { examId }: Fact,
  editedExamId: number | null,
  held: readonly StoredFact[],
  { isNewExam }: Change,
): boolean {
  if (examId === null) return true
  if (editedExamId !== null) return editedExamId === examId
  // An edit of the patient does not apply to a later visit, whose value comes from a table.
  return !isNewExam?.(examId) && !held.some((own) => own.examId === examId && own.source !== '')
}

/**
 * What storing facts would change. A patient's fact replaces the facts of their exams. An empty
 * cell clears only a value that came from the same table.
 */
export async function compareFacts(
  db: Db,
  cohortId: number,
  facts: readonly Fact[],
  change: Change,
): Promise<FactChanges> {
  const stored = await storedFacts(db, facts)
  const edited = change.replaceEdits ? undefined : await handEdited(db, cohortId)
  const { origin, source } = change
  const added: Fact[] = []
  const removed: StoredFact[] = []
  const history: { fact: Fact; before: Fact['value'] }[] = []
  let keptEdits = 0
  for (const fact of facts) {
    const subject = subjectOf(fact)
    const held = stored.get(subject) ?? []
    const displaced = held.filter(
      (old) =>
        (fact.examId === null || old.examId === fact.examId) &&
        (fact.value !== null || origin === 'edit' || old.source === source),
    )
    const inherited = held.find(({ examId }) => examId === null)?.value ?? null
    const own = displaced.some(({ examId }) => examId === fact.examId)
    const unchanged =
      displaced.every(({ value }) => same(value, fact.value)) &&
      (fact.value === null || own || same(inherited, fact.value))
    if (unchanged) continue
    if (edited?.get(subject)?.some((examId) => wouldUndo(fact, examId, held, change))) {
      keptEdits++
      continue
    }
    added.push(fact)
    removed.push(...displaced)
    const lost = displaced.filter(({ value }) => !same(value, fact.value))
    // The patient's entry goes last, since it applies to every exam.
    for (const old of lost.sort((a, b) => Number(a.examId === null) - Number(b.examId === null)))
      history.push({ fact: { ...fact, examId: old.examId }, before: old.value })
    if (
      lost.length === 0 &&
      (origin === 'edit' || (inherited !== null && !same(inherited, fact.value)))
    )
      history.push({ fact, before: inherited })
  }
  return { added, removed, history, keptEdits }
}

/** Stores facts, and keeps a history of every value that they replace. */
export async function applyFacts(
  db: Db,
  cohortId: number,
  facts: readonly Fact[],
  change: Change,
): Promise<void> {
  const { added, removed, history } = await compareFacts(db, cohortId, facts, change)
  const { origin, source, reason } = change
  await deleteFacts(db, removed)
  await insertFacts(db, cohortId, added, source)
  const entries = history.map(({ fact: { value, ...subject }, before }) => ({
    ...subject,
    before: JSON.stringify(before),
    after: JSON.stringify(value),
    origin,
    reason,
  }))
  for (const batch of batches(entries)) await db.insertInto('edits').values(batch).execute()
}

/** A patient's edits, newest first. */
export async function historyOf(db: Db, patientId: number): Promise<Edit[]> {
  const rows = await db
    .selectFrom('edits')
    .select(['examId', 'kind', 'name', 'before', 'after', 'origin', 'reason', 'createdAt'])
    .where('patientId', '=', patientId)
    .orderBy('id', 'desc')
    .execute()
  return rows.map((row) => ({
    ...row,
    before: JSON.parse(row.before) as Edit['before'],
    after: JSON.parse(row.after) as Edit['after'],
  }))
}
