import type { MeasuredExam, Versions } from '../../contract/jobs/studies'
import type { PreparedExam } from '../../contract/preprocessing'
import { landmarksOf, nyulStep } from '../../contract/preprocessing-steps'
import type { ExamFiles, ExamPlan, PlannedExam } from '../../contract/run'
import { findFeatures, saveFeatureList, saveFeatures } from '../../store/queries/features'
import type { Workspace } from '../../store/workspace'
import { contentKey } from '../content-key'
import type { Context } from '../context'

/** Where volumes are found and measurements are kept: a workspace, or a bare folder on a cluster. */
export interface MeasurementStore {
  readonly volumePath: (key: string) => string
  readonly find: (key: string) => Promise<MeasuredExam | undefined>
  readonly save: (key: string, examId: number | null, measured: MeasuredExam) => Promise<void>
}

export async function workspaceMeasurements(
  workspace: Workspace,
  names: readonly string[],
): Promise<MeasurementStore> {
  const listKey = contentKey('feature-list/1', names)
  await saveFeatureList(workspace.db, listKey, names)
  return {
    volumePath: workspace.volumePath,
    find: async (key) => {
      const stored = await findFeatures<Omit<MeasuredExam, 'values'>>(workspace.db, key)
      return stored && { ...stored.details, values: stored.values }
    },
    save: (key, examId, { values, ...details }) =>
      saveFeatures(workspace.db, { key, listKey, examId }, { values, details }),
  }
}

export function examFiles(
  exam: PlannedExam,
  prepared: PreparedExam,
  volumePath: (key: string) => string,
): ExamFiles {
  const keys = [
    ...prepared.scans.map(({ key }) => key),
    prepared.segmentationKey,
    prepared.brainKey,
  ]
  const paths = keys.filter((key) => key !== null).map((key) => [key, volumePath(key)] as const)
  return { exam, prepared, paths: Object.fromEntries(paths) }
}

export interface Measuring {
  readonly plan: ExamPlan
  /** The algorithms' versions, from the job `studies.describe`. */
  readonly versions: Versions
  readonly store: MeasurementStore
}

/**
 * Measures a prepared exam at each of the plan's margins, or reads the measurements from the cache.
 */
export async function measureExam(
  context: Context,
  { plan: { recipe, marginsMm }, versions, store }: Measuring,
  exam: PlannedExam,
  prepared: PreparedExam,
): Promise<{ byMargin: MeasuredExam[]; extracted: boolean }> {
  const { sequences, optionalSequences, quantitative, regions, features } = recipe
  const { measurements, shape, absentRegions } = recipe
  const { labels, sampleLabels, mirrorShiftMm, baselineFrames } = exam
  const { segmentationKey, brainKey } = prepared
  const inputs = {
    versions,
    protocol: {
      sequences,
      optionalSequences,
      quantitative,
      regions,
      features,
      measurements,
      shape,
      absentRegions,
    },
    exam: { labels, sampleLabels, mirrorShiftMm, baselineFrames },
    volumes: {
      scans: prepared.scans.map(({ sequence, key, nyul }) =>
        nyul ? [sequence, key, nyul, nyulStep.version] : [sequence, key],
      ),
      segmentationKey,
      brainKey,
      ...landmarksOf(prepared),
    },
  }
  const byMargin: MeasuredExam[] = []
  let extracted = false
  for (const marginMm of marginsMm) {
    const key = contentKey('measurement/3', { ...inputs, marginMm })
    let measured = await store.find(key)
    if (!measured) {
      const files = examFiles(exam, prepared, store.volumePath)
      const { resourcesPath } = context.session
      measured = await context.run('studies.measure', { ...files, recipe, marginMm, resourcesPath })
      await store.save(key, exam.id ?? null, measured)
      extracted = true
    }
    byMargin.push(measured)
  }
  return { byMargin, extracted }
}
