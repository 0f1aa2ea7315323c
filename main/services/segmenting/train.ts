import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { SegmenterTraining } from '../../contract/api/segmenting'
import { InputError } from '../../contract/errors'
import type { JobOutput } from '../../contract/jobs'
import type { SegmenterFile, Training } from '../../contract/jobs/segmenting'
import { segmenterLimits, type TrainedSegmenter } from '../../contract/segmenting'
import { withScratchFolder } from '../../formats/scratch-folder'
import { writeAtomically } from '../../formats/write-atomically'
import type { Context } from '../context'
import { eachCase } from '../each-case'
import { sharedLabels } from '../masks/shared-labels'
import { workspaceStorage } from '../preprocessing/steps'
import { refuseInterrupted } from '../studies/machine-faults'
import { requireWritable } from '../workspace/opening'
import { fileStorage } from './file-storage'
import { chooseSegmenter, fileFinder, keepSegmenter, summaryOf } from './library'
import { onPlacedExam } from './place-exam'
import { casesOfCohort, casesOfManifest, noteLeftOut, type TrainingCase } from './training-cases'

/** A sequence is used by default if this share of the exams have it. */
const usualShare = 0.9

const stillScans = ({ exam }: TrainingCase): string[] =>
  exam.scans.filter(({ frames = 1 }) => frames === 1).map(({ sequence }) => sequence)

function usualSequences(cases: readonly TrainingCase[]): string[] {
  const all = cases.flatMap(stillScans)
  const count = (name: string): number => all.filter((other) => other === name).length
  const names = [...new Set(all)].sort((a, b) => count(b) - count(a))
  return names.filter((name, n) => n === 0 || count(name) >= usualShare * cases.length).sort()
}

/** The cases that have all the sequences. */
function usableCases(
  context: Context,
  cases: readonly TrainingCase[],
  sequences: readonly string[],
): TrainingCase[] {
  const lackOf = (own: TrainingCase): string | null => {
    const absent = sequences.find((name) => !stillScans(own).includes(name))
    return absent ? `no ${absent} scan` : null
  }
  noteLeftOut(context, cases.map(lackOf))
  const usable = cases.filter((studyCase) => lackOf(studyCase) === null)
  if (usable.length === 0) {
    const present = [...new Set(cases.flatMap(stillScans))].join(', ')
    throw new InputError(`No exam has all of ${sequences.join(', ')}. The scans are: ${present}.`, {
      action: 'Choose other sequences',
      setting: 'sequences',
    })
  }
  if (usable.length > segmenterLimits.exams) {
    throw new InputError(
      `A segmenter learns from at most ${segmenterLimits.exams} exams, and there are ${usable.length}. Train on a subset.`,
    )
  }
  if (sequences.length > segmenterLimits.sequences) {
    throw new InputError(
      `A segmenter reads at most ${segmenterLimits.sequences} sequences, and there are ${sequences.length}.`,
      { action: 'Choose fewer', setting: 'sequences' },
    )
  }
  return usable
}

type Checked = Extract<JobOutput<'segmenting.trainingExam'>, { value: unknown }>['value']

interface ReadyExam extends Checked {
  readonly patient: string
  readonly isFromSegmenter: boolean
  readonly path: string
}

/** Writes what training needs of each case into a folder. */
async function prepareCases(
  context: Context,
  cases: readonly TrainingCase[],
  sequences: readonly string[],
  { manifestPath, labels: naming }: SegmenterTraining,
  base: SegmenterFile | null,
  folder: string,
): Promise<ReadyExam[]> {
  const held = cases.map(({ mask }) => mask.labels.filter(({ voxelCount }) => voxelCount > 0))
  const { list, masks, isWholeOnly } = sharedLabels(context, held, naming)
  if (list.length === 0 || list.length > segmenterLimits.labels) {
    throw new InputError(
      `A segmenter learns from 1 to ${segmenterLimits.labels} labels, and the masks hold ${list.length}.`,
    )
  }
  const labels = list.map(({ value, name }) => ({ value, name }))
  const { resourcesPath } = context.session
  const shipped = await context.run('segmenting.describeShipped', { resourcesPath, sequences })
  const storage = manifestPath ? fileStorage(folder) : workspaceStorage(context.workspace())
  const results = await eachCase(
    context,
    'Preparing exams',
    [...cases.entries()],
    ([, { exam }]) => exam.subject,
    async ([n, { patient, exam, mask, drawnOn, isFromSegmenter }]) => {
      if (isWholeOnly[n]) throw new InputError('Its mask does not divide the tumour into parts.')
      const used = [...new Set([drawnOn, ...sequences])].map((name) => ({
        sequence: name,
        source: name,
      }))
      const path = join(folder, `${n}.exam`)
      const { value, warnings } = await onPlacedExam(context, storage, exam, used, (files) =>
        context.run('segmenting.trainingExam', {
          exam: files,
          mask: { ...mask, labels: masks[n] },
          ...{ patient, sequences, labels },
          shippedPath: shipped?.path ?? null,
          basePath: base?.path ?? null,
          outputPath: path,
        }),
      )
      for (const warning of warnings) context.note(`${exam.subject}: ${warning}`)
      return { ...value, patient, isFromSegmenter, path }
    },
  )
  refuseInterrupted(results.filter(({ interrupted }) => interrupted).length)
  const ready = results.flatMap(({ value }) => value ?? [])
  if (ready.length === 0) throw new InputError('No exam could be read, so nothing was trained.')
  return ready
}

/** Trains the segmenter and its folds side by side, and gives the held-out exams' scores. */
async function trainAndValidate(
  context: Context,
  training: Training,
  folds: readonly (readonly number[])[],
  outputPath: string,
): Promise<JobOutput<'segmenting.validateFold'>> {
  const shares = [0, ...folds.map(() => 0)]
  const progressOf = (place: number) => (share: number) => {
    shares[place] = share
    const done = shares.reduce((sum, own) => sum + own)
    context.progress('Training', Math.floor((100 * done) / shares.length), 100)
  }
  const final = context.run('segmenting.train', { ...training, outputPath }, progressOf(0))
  const scores = folds.map((heldOut, n) =>
    context.run('segmenting.validateFold', { ...training, heldOut }, progressOf(n + 1)),
  )
  // Every job must have ended before the folder that it reads is removed.
  await Promise.allSettled([final, ...scores])
  await final
  return (await Promise.all(scores)).flat()
}

function cautionsOf(ready: readonly ReadyExam[]): string[] {
  const byShipped = ready.filter(({ seenByShipped }) => seenByShipped).length
  const byBase = ready.filter(({ seenByBase }) => seenByBase).length
  const fromSegmenter = ready.filter(({ isFromSegmenter }) => isFromSegmenter).length
  return [
    byShipped > 0 &&
      `The shipped segmenter was trained on ${byShipped} of these exams, so its Dice here is too high.`,
    byBase > 0 &&
      `The segmenter that this one started from was trained on ${byBase} of these exams, so the cross-validated Dice is too high.`,
    fromSegmenter > 0 &&
      `${fromSegmenter} of these masks began as a segmenter's own, which favours that segmenter in the comparison.`,
  ].filter((caution) => typeof caution === 'string')
}

export async function trainSegmenter(
  context: Context,
  request: SegmenterTraining,
): Promise<TrainedSegmenter> {
  const { manifestPath, outPath, name, seed, effort } = request
  if (!manifestPath) requireWritable(context)
  else if (!outPath)
    throw new InputError('The segmenter has nowhere to go.', {
      action: 'Name its file',
      setting: 'outPath',
    })
  if (outPath) await context.run('features.checkOutput', { path: outPath })
  const chosenBase = request.base && (await chooseSegmenter(context, request.base))
  const all = await (manifestPath
    ? casesOfManifest(context, manifestPath, request.maskPlacement)
    : casesOfCohort(context, request.cohort))
  if (all.length === 0) {
    throw new InputError(
      'There is no mask to learn from. Import or draw some, or accept automatic ones in Review.',
    )
  }
  const sequences = [...new Set(request.sequences ?? usualSequences(all))]
  const cases = usableCases(context, all, sequences)
  const base = chosenBase ? await fileFinder(context, chosenBase)(sequences) : null

  return withScratchFolder(async (folder) => {
    const ready = await prepareCases(context, cases, sequences, request, base, folder)
    const patients = ready.map(({ patient }) => patient)
    const folds = await context.run('segmenting.folds', { patients, seed, folds: request.folds })
    const examPaths = ready.map((exam) => exam.path)
    const training = { examPaths, name, seed, effort, basePath: base?.path ?? null }
    const path = join(folder, 'trained')
    const scores = await trainAndValidate(context, training, folds, path)
    const { file, shipped } = await context.run('segmenting.conclude', {
      path,
      scores,
      shipped: ready.flatMap((exam) => exam.shipped ?? []),
    })
    if (!manifestPath) await keepSegmenter(context, file)
    if (outPath) await writeAtomically(outPath, await readFile(path))
    return { summary: summaryOf(file), shipped, cautions: cautionsOf(ready) }
  })
}
