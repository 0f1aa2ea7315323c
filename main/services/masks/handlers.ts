import { basename, join } from 'node:path'
import type { maskCalls } from '../../contract/api/masks'
import type { Exam, Patient, StoredSegmentation } from '../../contract/cohort'
import { InputError } from '../../contract/errors'
import type { JobInput } from '../../contract/jobs'
import { unnamedReader } from '../../contract/mask-comparison'
import { preprocessingSettings } from '../../contract/preprocessing'
import { inOrderOfPreference } from '../../rules/choose-scans'
import { frameOf, sourceExam } from '../../rules/source-exam'
import { loadCohort } from '../../store/queries/load-cohort'
import type { Context, Handlers } from '../context'
import { stageExam } from '../preprocessing/prepare-exam'
import { workspaceStorage } from '../preprocessing/steps'
import { comparePairs, type LabelledMask, locateMask } from './compare'
import { readManifest } from './manifest'
import { warnIfTrainedOn } from './trained-on'

interface ExamMasks<Mask> {
  readonly subject: string
  readonly masks: readonly Mask[]
}

const shown = (reader: string): string => reader || unnamedReader

/** Chooses two readers, and returns the exams that have a mask by both, with those two masks. */
function pairByReaders<Mask extends { readonly reader: string }, Item extends ExamMasks<Mask>>(
  context: Context,
  exams: readonly (Item & ExamMasks<Mask>)[],
  asked: readonly string[] | undefined,
): Item[] {
  const fullest = exams.toSorted((a, b) => b.masks.length - a.masks.length)
  const known = [...new Set(fullest.flatMap(({ masks }) => masks.map(({ reader }) => reader)))]
  const present = `The readers are: ${known.map(shown).join(', ') || 'none'}.`
  const remedy = { action: 'Choose two', setting: 'readers', example: 'FIRST,SECOND' }
  if (known.length < 2) throw new InputError(`A comparison needs two readers' masks. ${present}`)
  if (!asked && known.length > 2) throw new InputError(present, remedy)
  const readers = (asked ?? known).map((name) => {
    const found = known.includes(name)
      ? name
      : known.find((reader) => shown(reader).toLowerCase() === name.toLowerCase())
    if (found === undefined)
      throw new InputError(`There is no reader "${name}". ${present}`, remedy)
    return found
  })
  const paired = exams
    .map((exam) => ({
      ...exam,
      masks: readers.flatMap((reader) => exam.masks.find((mask) => mask.reader === reader) ?? []),
    }))
    .filter(({ masks }) => masks.length === 2)
  const names = readers.map(shown).join(' and ')
  if (paired.length === 0) throw new InputError(`No exam has masks by both ${names}.`)
  context.note(
    `The readers are ${names}. Exams that list both: ${paired.length} of ${exams.length}.`,
  )
  return paired
}

/**
 * Reads two mask files and places each on the exam's scans. With no scans, the second mask is
 * placed on the first.
 */
async function locatePair(
  context: Context,
  paths: readonly string[],
  scanPaths: readonly string[],
  placement: JobInput<'masks.locate'>['placement'],
): Promise<LabelledMask[]> {
  const first = await locateMask(context, { path: paths[0], scanPaths, placement })
  const beside = scanPaths.length > 0 ? { scanPaths } : { scanPaths, grid: first.grid }
  return [first, await locateMask(context, { path: paths[1], ...beside, placement })]
}

/** Registers masks that were drawn on different scans to one scan, as a study would. */
async function registerToOneScan(
  context: Context,
  patient: Patient,
  exam: Exam,
  masks: readonly StoredSegmentation[],
): Promise<LabelledMask[]> {
  const workspace = context.workspace()
  const sources = masks.map((mask) => sourceExam(patient, exam, mask))
  const keys = masks.map(({ key }) => key)
  if (exam.scans.length > 1) {
    const reference = frameOf(sources[0])
    const source = { ...sources[0], baseline: null }
    const drawn = sources.flatMap(({ segmentation }) => segmentation ?? [])
    const isApart = new Set(drawn.map((mask) => frameOf(source, mask))).size > 1
    for (const [n, segmentation] of isApart ? drawn.entries() : []) {
      const { segmentationKey } = await stageExam(
        context,
        workspaceStorage(workspace),
        { ...source, segmentation },
        preprocessingSettings.parse({}),
        { sequences: [reference.sequence] },
      )
      keys[n] = segmentationKey ?? keys[n]
    }
  }
  return masks.map(({ summary }, n) => ({
    path: workspace.volumePath(keys[n]),
    labels: summary.labels,
  }))
}

export const maskHandlers: Handlers<typeof maskCalls> = {
  'masks.compareFiles': async (context, { firstPath, secondPath, ...settings }) => {
    // Read the files here, so that an unreadable file fails the whole call and not just one case.
    const masks = await locatePair(context, [firstPath, secondPath], [], settings.maskPlacement)
    const subject = basename(firstPath).replace(/(\.seg)?\.\w+(\.gz)?$/i, '')
    return comparePairs(context, [{ subject, load: () => Promise.resolve(masks) }], settings)
  },

  'masks.compareManifest': async (context, { path, folderPath, readers, ...settings }) => {
    const exams = (await readManifest(context, path)).map((exam) => {
      const tumourMasks = exam.masks.filter(({ kind }) => kind === 'tumour')
      if (folderPath === undefined) return { ...exam, masks: tumourMasks }
      const written = { reader: 'folder', path: join(folderPath, exam.maskName) }
      return {
        ...exam,
        masks: [...tumourMasks.slice(0, 1).map(({ path }) => ({ reader: '', path })), written],
      }
    })
    const pathsOf = (files: readonly { path: string }[]): string[] => files.map((file) => file.path)
    const pairs = pairByReaders(context, exams, readers).map(({ subject, masks, scans }) => ({
      subject,
      load: () =>
        locatePair(
          context,
          pathsOf(masks),
          pathsOf(inOrderOfPreference(scans)),
          settings.maskPlacement,
        ),
    }))
    return comparePairs(context, pairs, settings)
  },

  'masks.compareReaders': async (context, { cohort, readers, ...settings }) => {
    const { patients } = await loadCohort(context.workspace(), cohort)
    const exams = patients
      .filter(({ exclusion }) => exclusion === null)
      .flatMap((patient) =>
        patient.exams.map((exam) => {
          const { subject } = sourceExam(patient, exam)
          return { patient, exam, subject, masks: exam.segmentations }
        }),
      )
    const compared = pairByReaders(context, exams, readers)
    await warnIfTrainedOn(context, compared)
    const pairs = compared.map(({ patient, exam, subject, masks }) => ({
      subject,
      load: () => registerToOneScan(context, patient, exam, masks),
    }))
    return comparePairs(context, pairs, settings)
  },
}
