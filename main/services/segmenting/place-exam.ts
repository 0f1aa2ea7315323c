import type { ExamFiles, OnExam, Unprepared } from '../../contract/jobs/segmenting'
import {
  preprocessingSettings,
  type QualityScore,
  type SourceExam,
  type SourceMask,
  type SourceScan,
} from '../../contract/preprocessing'
import { scanUnderMask } from '../../rules/choose-scans'
import { preparationSteps } from '../../contract/preprocessing-steps'
import type { Context } from '../context'
import { planRoutes } from '../preprocessing/routes'
import { Steps, type Storage } from '../preprocessing/steps'

type Unread<Volume> = Omit<Volume, 'grid' | 'frames'> & Partial<Volume>

/** An exam whose files need not have been opened yet. Every `SourceExam` is one. */
export interface UnreadExam extends Pick<SourceExam, 'subject' | 'id'> {
  readonly scans: readonly Unread<SourceScan>[]
  readonly brain?: Unread<SourceMask> | null
}

/** A scan that is to be used: what the segmenter calls it, and what the exam does. */
export interface UsedScan {
  readonly sequence: string
  readonly source: string
}

export interface ExamResult<Value> {
  readonly value: Value
  /** What was done to the exam, where it was not prepared already. */
  readonly preparation: readonly string[]
  /** What the user should look at. */
  readonly warnings: readonly string[]
}

/** The parts of an exam that decide where its scans are placed. They go into a content key. */
export function placementInputs(exam: UnreadExam, used: readonly UsedScan[]): unknown {
  const isAdjusted = exam.scans.some(({ adjustment }) => adjustment)
  return {
    used,
    scans: exam.scans
      .filter(({ sequence }) => isAdjusted || used.some(({ source }) => source === sequence))
      .map(({ sequence, key, adjustment }) => [sequence, key, adjustment ?? null]),
    brain: exam.brain ? [exam.brain.key, exam.brain.sequence ?? null] : null,
    steps: [
      preparationSteps['preprocessing.align'].version,
      preparationSteps['preprocessing.findBrain'].version,
    ],
  }
}

function scanNamed<Scan extends { readonly sequence: string }>(
  scans: readonly Scan[],
  name: string,
): Scan {
  return scans.find(({ sequence }) => sequence === name) as Scan
}

/** The exam with the grids that a job has read. Scans whose grids are still unknown are left out. */
function withGrids(exam: UnreadExam, used: readonly UsedScan[], read: Unprepared): SourceExam {
  const scans = exam.scans.flatMap(({ frames = 1, ...scan }) => {
    const place = used.findIndex(({ source }) => source === scan.sequence)
    const grid = scan.grid ?? (place < 0 ? undefined : read.grids[place])
    return grid ? [{ ...scan, grid, frames }] : []
  })
  const grid = exam.brain?.grid ?? read.brainGrid
  return { ...exam, scans, brain: exam.brain && grid ? { ...exam.brain, grid } : null }
}

/** Registers the scans rigidly and finds the brain, by the cached steps that studies use. */
async function prepare(
  steps: Steps,
  storage: Storage,
  exam: SourceExam,
  used: readonly UsedScan[],
  isStripped: boolean,
): Promise<ExamFiles> {
  const settings = preprocessingSettings.parse({})
  const sources = used.map(({ source }) => scanNamed(exam.scans, source))
  const [reference] = sources
  const routeTo = await planRoutes(steps, exam, reference, settings)
  const scans = []
  for (const [n, scan] of sources.entries()) {
    const path = storage.volumePath(scan.key)
    scans.push({ sequence: used[n].sequence, path, route: await routeTo(scan) })
  }
  let brain: ExamFiles['brain']
  if (exam.brain) {
    const route = await routeTo(scanUnderMask(exam, exam.brain, reference))
    brain = { path: storage.volumePath(exam.brain.key), route, isStored: exam.id !== undefined }
  } else if (!isStripped) {
    const { method } = settings.skullStripping
    const found = await steps.run('preprocessing.findBrain', { image: reference.key }, { method })
    if (!found.alreadyStripped)
      steps.notes.add(`The skull was stripped from ${reference.sequence}.`)
    brain = { path: storage.volumePath(String(found.key)) }
  }
  return { scans, brain, preparation: 'done' }
}

const warningOf = ({ sequence, summary }: QualityScore): string =>
  sequence ? `${sequence}: ${summary}` : summary

/**
 * Runs a job on an exam's scans, of which the first is the reference. The job first tries the scans
 * as they are. If they are not stripped and aligned, they are prepared and the job runs again.
 */
export async function onPlacedExam<Value>(
  context: Context,
  storage: Storage,
  exam: UnreadExam,
  used: readonly UsedScan[],
  run: (files: ExamFiles) => Promise<OnExam<Value>>,
): Promise<ExamResult<Value>> {
  const scans = used.map(({ sequence, source }) => ({ ...scanNamed(exam.scans, source), sequence }))
  const brainLiesElsewhere = exam.brain?.sequence && exam.brain.sequence !== used[0].source
  const first = await run({
    scans: scans.map(({ sequence, key }) => ({ sequence, path: storage.volumePath(key) })),
    brain: exam.brain
      ? { path: storage.volumePath(exam.brain.key), isStored: exam.id !== undefined }
      : undefined,
    preparation: brainLiesElsewhere || scans.some((scan) => scan.adjustment) ? 'needed' : 'unknown',
  })
  if (!first.unprepared) return { value: first.value, preparation: [], warnings: first.notes }

  const steps = new Steps(context, storage, exam.id ?? null)
  const source = withGrids(exam, used, first.unprepared)
  const second = await run(await prepare(steps, storage, source, used, first.unprepared.isStripped))
  if (second.unprepared) throw new Error('A prepared exam was refused as unprepared')
  const warnings = steps.quality.filter(({ concern }) => concern >= 1).map(warningOf)
  return { value: second.value, preparation: [...steps.notes], warnings }
}
