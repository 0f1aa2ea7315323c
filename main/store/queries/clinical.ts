import type { Edit } from '../../contract/cohort'
import { groupBy } from '../../contract/group-by'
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
}

export interface ClinicalChanges {
  values: number
  replacedValues: number
  /** Values that differ from the table's, and stayed because they were edited by hand. */
  keptEdits: number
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
 * Stores facts, and keeps a history of every value that they replace. A patient's fact replaces
 * those of the patient's exams. An empty cell clears only what the same table gave before.
 */
export async function applyFacts(
  db: Db,
  cohortId: number,
  facts: readonly Fact[],
  change: Change,
): Promise<ClinicalChanges> {
  const stored = await storedFacts(db, facts)
  const edited = change.replaceEdits ? undefined : await handEdited(db, cohortId)
  const { origin, source, reason } = change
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
    if (
      edited
        ?.get(subject)
        ?.some((examId) => examId === null || fact.examId === null || examId === fact.examId)
    ) {
      keptEdits++
      continue
    }
    added.push(fact)
    removed.push(...displaced)
    const before = displaced.find(({ value }) => !same(value, fact.value))?.value ?? inherited
    if (origin === 'edit' || (before !== null && !same(before, fact.value)))
      history.push({ fact, before })
  }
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
  return { values: added.length - history.length, replacedValues: history.length, keptEdits }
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
