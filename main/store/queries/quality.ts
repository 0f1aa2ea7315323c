import type { Scan } from '../../contract/cohort'
import type {
  Adjustment,
  QualityRow,
  QualityScore,
  RigidEngine,
} from '../../contract/preprocessing'
import type { Db } from '../tables'
import type { Workspace } from '../workspace'

const stepOf: Readonly<Record<QualityScore['measure'], string>> = {
  alignment: 'registration',
  coverage: 'registration',
  motion: 'motion correction',
  atlasFit: 'skull stripping',
  brainVolume: 'skull stripping',
  tumourOutsideBrain: 'skull stripping',
  bias: 'bias correction',
}

/** Replaces an exam's quality scores with those of its latest preprocessing. */
export async function saveQuality(
  workspace: Workspace,
  examId: number,
  scores: readonly QualityScore[],
): Promise<void> {
  const columns = ['measure', 'sequence', 'value', 'concern', 'summary'] as const
  const query = workspace.db.selectFrom('quality').select(columns).where('examId', '=', examId)
  const textOf = (rows: readonly object[]): string =>
    rows
      .map((row) => JSON.stringify(row, [...columns]))
      .sort()
      .join()
  // Skip the write if nothing changed. A commit waits for the disk, which would slow a cached run.
  if (textOf(await query.execute()) === textOf(scores)) return
  await workspace.transaction(async (db) => {
    await db.deleteFrom('quality').where('examId', '=', examId).execute()
    if (scores.length === 0) return
    const rows = scores.map((score) => ({ ...score, examId, step: stepOf[score.measure] }))
    await db.insertInto('quality').values(rows).execute()
  })
}

/** Worst first. */
export async function listQuality(
  db: Db,
  { cohortId, examId }: { readonly cohortId?: number; readonly examId?: number },
): Promise<QualityRow[]> {
  let query = db
    .selectFrom('quality')
    .innerJoin('exams', 'exams.id', 'examId')
    .innerJoin('patients', 'patients.id', 'exams.patientId')
    .selectAll('quality')
    .select(['exams.name as exam', 'exams.patientId', 'patients.code as patient'])
    .orderBy('concern', 'desc')
    .orderBy('examId')
  if (examId !== undefined) query = query.where('examId', '=', examId)
  if (cohortId !== undefined) {
    const members = db.selectFrom('members').select('patientId').where('cohortId', '=', cohortId)
    query = query.where('exams.patientId', 'in', members)
  }
  return (await query.execute()) as QualityRow[]
}

/**
 * Release 0.1.0 did not record which registration engine a correction applies to, since it had only
 * elastix.
 */
export function storedAdjustment(json: string | null): Pick<Scan, 'adjustment' | 'adjustedAfter'> {
  if (json === null) return { adjustment: null }
  const { after = 'elastix', ...adjustment } = JSON.parse(json) as Adjustment & {
    after?: RigidEngine
  }
  return { adjustment, adjustedAfter: after }
}

/**
 * Stores a manual alignment. An edited alignment keeps the registration engine that it was first
 * made with.
 */
export async function saveAdjustment(
  db: Db,
  examId: number,
  sequence: string,
  adjustment: Adjustment | null,
): Promise<boolean> {
  const scan = await db
    .selectFrom('scans')
    .select(['id', 'adjustment'])
    .where('examId', '=', examId)
    .where('sequence', '=', sequence)
    .executeTakeFirst()
  if (!scan) return false
  const after = storedAdjustment(scan.adjustment).adjustedAfter ?? 'ITK'
  const stored = adjustment && JSON.stringify({ ...adjustment, after })
  await db.updateTable('scans').set({ adjustment: stored }).where('id', '=', scan.id).execute()
  return true
}
