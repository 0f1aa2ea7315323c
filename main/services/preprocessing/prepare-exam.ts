import { displacedFrom } from '../../rules/labels'
import { InputError } from '../../contract/errors'
import {
  altersIntensities,
  type Landmarks,
  type Needs,
  type NyulScale,
  type PreparedExam,
  type PreparedScan,
  type PreprocessingSettings,
  type SourceExam,
  type SourceMask,
  settingsFor,
} from '../../contract/preprocessing'
import {
  scansUnderMask,
  scanUnderMask,
  chooseReference,
  counterpartOf,
  scanOf,
} from '../../rules/choose-scans'
import { landmarkSteps, needsBrain } from '../../contract/preprocessing-steps'
import type { Context } from '../context'
import { type BrainKeys, prepareScan, prepareSeries, type StagedScan } from './prepare-scan'
import { planRoutes } from './routes'
import { Steps, type Storage } from './steps'

/** An exam that is ready unless the study asks for Nyul's mapping. */
export interface StagedExam extends PreparedExam {
  readonly scans: readonly StagedScan[]
}

const brainSources = {
  atlas: 'The brain was outlined by registering the Colin 27 atlas and refining its surface.',
  mindgrab: 'The brain was outlined by MindGrab.',
}

/** An import settles this, unless the mask came without its scan or by an earlier release. */
function requirePlaced({ scans }: SourceExam, mask: SourceMask, name: string): void {
  if (!displacedFrom(mask.grid, scans)) return
  throw new InputError(
    `${name} has as many voxels as a scan, but by its header it lies elsewhere. It may have been saved without the scan's position.`,
    {
      action: 'Import it again beside its scan, and say how to place it',
      setting: 'maskPlacement',
      example: 'voxels|world',
      call: 'tables.import',
    },
  )
}

/** All that needs no other patient. It uses no database but through `storage`. */
export async function stageExam(
  context: Context,
  storage: Storage,
  exam: SourceExam,
  settings: PreprocessingSettings,
  needs: Needs,
): Promise<StagedExam> {
  const steps = new Steps(context, storage, exam.id ?? null)
  const present = (needs.optional ?? []).filter((name) =>
    exam.scans.some(({ sequence }) => sequence === name),
  )
  const sequences = [...new Set([...needs.sequences, ...present])]
  const sources = sequences.map((sequence) => scanOf(exam, sequence))
  const reference = chooseReference(exam, sequences, settings.reference)
  const routeTo = await planRoutes(steps, exam, reference, settings)

  async function moveMask(mask: SourceMask, name: string): Promise<string> {
    requirePlaced(exam, mask, name)
    const route = await routeTo(scanUnderMask(exam, mask, reference))
    const moved = await steps.run('preprocessing.moveMask', { mask: mask.key }, { route, name })
    for (const note of moved.notes) steps.notes.add(note)
    return moved.key ?? mask.key
  }

  async function findBrain(segmentation: string | undefined): Promise<BrainKeys> {
    let mask = exam.brain
    if (mask) {
      steps.notes.add('The brain mask was supplied with the scans or corrected in the viewer.')
    } else {
      const { method } = settings.skullStripping
      const found = await steps.run(
        'preprocessing.findBrain',
        { image: reference.key },
        { method, compatibility: settings.compatibility },
      )
      steps.notes.add(
        found.alreadyStripped
          ? `The brain was taken as the outline of the skull-stripped ${reference.sequence}.`
          : brainSources[method],
      )
      mask = { key: String(found.key), grid: reference.grid, sequence: reference.sequence }
    }
    const found = await moveMask(mask, 'The brain mask')
    const grown = await steps.run('preprocessing.keepTumour', { brain: found, segmentation }, null)
    return { found, withTumour: grown.key ?? found, byHand: Boolean(exam.brain) }
  }

  const segmentation = exam.segmentation
    ? await moveMask(exam.segmentation, 'The segmentation')
    : undefined
  const wantsBrain =
    needsBrain(needs) || (altersIntensities(settings) && sources.some(({ frames }) => frames === 1))
  const brain = wantsBrain ? await findBrain(segmentation) : null

  const scans = []
  for (const source of sources) {
    const route = await routeTo(source)
    const scan = await (source.frames > 1
      ? prepareSeries(steps, source, route, settings)
      : prepareScan(steps, source, route, settingsFor(settings, source.sequence), brain))
    scans.push(scan)
    if (!segmentation) continue
    const volumes = { image: source.key, segmentation }
    await steps.run('preprocessing.measureCoverage', volumes, { route }, source.sequence)
  }

  if (exam.segmentation) {
    const drawnOn = scanUnderMask(exam, exam.segmentation, reference)
    for (const other of scansUnderMask(exam, exam.segmentation)) {
      if (other === drawnOn || !sources.includes(other)) continue
      if ((await routeTo(other)).legs.every(({ transform }) => transform.length === 0)) continue
      steps.notes.add(
        `The segmentation does not say which scan it was drawn on, and was taken to lie on ${drawnOn.sequence}.`,
      )
    }
  }

  const route = await routeTo(reference)
  // An exam that was registered to the first lies on its grid already.
  const { mode, betweenExams } = settings.registration
  const first = mode !== 'never' && betweenExams === 'none' ? exam.baseline : null
  let landmarks: Landmarks = {}
  for (const name of Object.keys(landmarkSteps) as (keyof typeof landmarkSteps)[]) {
    const { finds, reads } = landmarkSteps[name]
    if (!needs[finds]) continue
    const volumes = {
      image: reference.key,
      segmentation,
      brain: reads === 'brain' ? brain?.withTumour : undefined,
      firstExam: reads === 'firstExam' && first ? counterpartOf(reference, first)?.key : undefined,
    }
    const found: Landmarks = await steps.run(name, volumes, { route })
    landmarks = { ...landmarks, [finds]: found[finds] }
  }
  return {
    reference: reference.sequence,
    grid: route.grid,
    scans,
    segmentationKey: segmentation ?? null,
    brainKey: brain?.withTumour ?? null,
    ...landmarks,
    quality: steps.quality,
    notes: [...steps.notes],
  }
}

/** Gives a staged exam's scans their mappings on to Nyul's standard scale, where the study has one. */
export function finishExam(staged: StagedExam, scale: NyulScale | null): PreparedExam {
  const notes = [...staged.notes]
  const scans = staged.scans.map(({ sequence, key, landmarks: from }): PreparedScan => {
    if (!from) return { sequence, key }
    const to = scale?.find((entry) => entry.sequence === sequence)?.landmarks
    if (!to) throw new InputError(`The model has no Nyul scale for ${sequence}. Train it again.`)
    notes.push(`${sequence} was mapped on to Nyul's standard scale by the deciles of the brain.`)
    return { sequence, key, nyul: { from, to } }
  })
  return { ...staged, scans, notes }
}
