import type { Exam, Scan } from '../../contract/cohort'
import type { CohortChoice } from '../../store/queries/cohorts'
import { loadCohort } from '../../store/queries/load-cohort'
import type { Context } from '../context'
import { eachCase } from '../each-case'
import { requireWritable } from '../workspace/opening'
import { reclaim } from '../workspace/reclaim'

async function defaceScan(context: Context, { segmentations }: Exam, scan: Scan): Promise<boolean> {
  const { db, volumePath, volumesPath } = context.workspace()
  const key = await context.run('imaging.defaceScan', {
    sourcePath: volumePath(scan.key),
    keptPaths: segmentations.map((mask) => volumePath(mask.key)),
    volumesPath,
    resourcesPath: context.session.resourcesPath,
  })
  const summary = JSON.stringify({ ...scan.summary, defacedFrom: scan.key })
  // Update every cohort that has this scan. Otherwise the face would stay in the workspace.
  await db
    .updateTable('scans')
    .set({ volumeKey: key, summary })
    .where('volumeKey', '=', scan.key)
    .execute()
  return key !== scan.key
}

/** Replaces a cohort's scans with defaced copies. Returns the number of scans that changed. */
export async function defaceCohort(context: Context, cohort: CohortChoice): Promise<number> {
  const { patients } = await loadCohort(requireWritable(context), cohort)
  const scans = patients.flatMap(({ code, exams }) =>
    exams.flatMap((exam) =>
      exam.scans
        .filter(({ summary }) => summary.defacedFrom === undefined)
        .map((scan) => ({ exam, scan, subject: `${code}, ${exam.name}, ${scan.sequence}` })),
    ),
  )
  const results = await eachCase(
    context,
    'Removing faces',
    scans,
    ({ subject }) => subject,
    ({ exam, scan }) => defaceScan(context, exam, scan),
  )
  // Clear the cache, whose registered and corrected scans still have faces.
  await reclaim(context, true)
  return results.filter(({ value }) => value).length
}
