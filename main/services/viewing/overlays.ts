import type { StoredSegmentation } from '../../contract/cohort'
import { InputError } from '../../contract/errors'
import type { JobInput, JobOutput } from '../../contract/jobs'
import { type Needs, type PreparedExam, settingsFor } from '../../contract/preprocessing'
import { landmarksOf } from '../../contract/preprocessing-steps'
import { sourceExam } from '../../rules/source-exam'
import { regionNeeds, regionSequences, regionVersions } from '../../contract/viewing'
import { findDerived, saveDerived } from '../../store/queries/derived'
import { loadExam } from '../../store/queries/load-cohort'
import { segmentationVersions } from '../../store/queries/segmentations'
import { contentKey } from '../content-key'
import type { Context } from '../context'
import { stageExam } from '../preprocessing/prepare-exam'
import { workspaceStorage } from '../preprocessing/steps'
import type { Handler, InputOf } from './handler'

type Preparation = Omit<InputOf<'viewing.prepare'>, 'brain' | 'unadjusted'> & {
  readonly unadjusted?: boolean
}

interface Staged {
  readonly prepared: PreparedExam
  readonly drawn: StoredSegmentation | undefined
}

/**
 * Preprocesses an exam as a study would, except for Nyul's mapping, which needs the whole cohort.
 */
async function stage(
  context: Context,
  { examId, sequences, preprocessing, segmentationId, unadjusted }: Preparation,
  needs: Omit<Needs, 'sequences'>,
): Promise<Staged> {
  const workspace = context.workspace()
  const { patient, exam } = await loadExam(workspace, examId)
  const versions = await segmentationVersions(workspace.db, examId)
  const drawn = versions.find(({ id }) => id === segmentationId) ?? exam.segmentations.at(0)
  const scans = exam.scans.map((scan) => (unadjusted ? { ...scan, adjustment: null } : scan))
  const source = sourceExam(patient, { ...exam, scans }, drawn)
  const storage = workspaceStorage(workspace)
  const prepared = await stageExam(context, storage, source, preprocessing, { ...needs, sequences })
  return { prepared, drawn }
}

function filesOf(
  context: Context,
  { prepared: { segmentationKey, brainKey }, drawn }: Staged,
): Pick<JobInput<'viewing.maps'>, 'segmentation' | 'brainPath' | 'volumesPath'> {
  const { volumePath, volumesPath } = context.workspace()
  if (!drawn || !segmentationKey) {
    throw new InputError('This exam has no segmentation. Draw one and save it, or import one.')
  }
  return {
    segmentation: { path: volumePath(segmentationKey), labels: drawn.summary.labels },
    brainPath: brainKey && volumePath(brainKey),
    volumesPath,
  }
}

type Overlay = JobOutput<'viewing.regions' | 'viewing.maps'>

async function cachedOverlay(
  context: Context,
  examId: number,
  key: string,
  make: () => Promise<Overlay>,
): Promise<Overlay> {
  const workspace = context.workspace()
  const known = await findDerived<Overlay>(workspace, key)
  if (known) return known
  const result = await make()
  const volumeKeys = result.items.map((item) => item.key)
  await saveDerived(workspace, { key, examId, result, volumeKeys })
  return result
}

export const prepare: Handler<'viewing.prepare'> = async (context, { brain, ...preparation }) =>
  (await stage(context, preparation, { brain })).prepared

export const regionsOf: Handler<'viewing.regions'> = async (context, input) => {
  const { regions } = input
  const read = regionSequences(regions)
  if (read.some((name) => settingsFor(input.preprocessing, name).standardisation === 'nyul')) {
    throw new InputError(
      "These regions read values on Nyul's scale, which is learned from the whole cohort, so only a run can draw them.",
    )
  }
  const sequences = [...new Set([...input.sequences, ...read])]
  const staged = await stage(context, { ...input, sequences }, regionNeeds(regions))
  const { prepared, drawn } = staged
  const { segmentationKey, brainKey } = prepared
  const mirrorShiftMm = input.mirrorShiftMm ?? drawn?.summary.mirrorShiftMm
  const request = { regions, landmarks: landmarksOf(prepared), mirrorShiftMm }
  const scans = prepared.scans.filter(({ sequence }) => read.includes(sequence))
  const { volumePath } = context.workspace()
  const scanPaths = Object.fromEntries(
    scans.map(({ sequence, key }) => [sequence, volumePath(key)]),
  )
  const key = contentKey('viewing.regions/1', [
    scans,
    regionVersions(regions),
    request,
    segmentationKey,
    drawn?.summary,
    brainKey,
  ])
  const overlay = await cachedOverlay(context, input.examId, key, () =>
    context.run('viewing.regions', { ...request, scanPaths, ...filesOf(context, staged) }),
  )
  return { kind: 'regions', prepared, ...overlay }
}

export const mapsOf: Handler<'viewing.maps'> = async (context, input) => {
  const { features } = input
  // Normalisation and z-scoring may need the brain mask.
  const staged = await stage(context, input, {
    brain: Boolean(features.normalise ?? features.images ?? features.discretise),
  })
  const { prepared } = staged
  const imageKey = prepared.scans[0].key
  const keys = [imageKey, prepared.segmentationKey, prepared.brainKey]
  const versions = await context.run('viewing.mapsVersions', { features })
  const key = contentKey('viewing.maps/3', [versions, features, keys])
  const imagePath = context.workspace().volumePath(imageKey)
  const overlay = await cachedOverlay(context, input.examId, key, () =>
    context.run('viewing.maps', { features, imagePath, ...filesOf(context, staged) }),
  )
  return { kind: 'maps', prepared, ...overlay }
}
