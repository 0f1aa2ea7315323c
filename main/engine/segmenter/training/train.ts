import { InputError } from '../../input-error'
import { Random } from '../../statistics/random'
import { regionCounts } from '../decide'
import { coarseExamples, fineExamples } from './examples'
import { type Examples, fitEnsemble } from './fit-network'
import {
  coarseStages,
  type Ensemble,
  type Region,
  regionsOf,
  type Segmenter,
  segmenterLimits,
  type StageName,
  type TrainingOptions,
} from '../segmenter'
import { startFrom } from './start'
import { trainCorrector } from './train-corrector'
import type { TrainingExam } from './training-exam'
import { fineView, makeViews, type TrainingView } from './training-views'

/** Batches for each network, at an effort of 1. */
const steps = { locate: 2000, outline: 4000, refine: 7000 } as const

/**
 * The smallest volume to keep for each region: a quarter of its smallest volume in training, and at
 * most 0.25 ml.
 */
function leastVolumes(exams: readonly TrainingExam[], regions: readonly Region[]): number[] {
  const counts = exams.map(({ classes }) => regionCounts(regions, classes))
  return regions.map((_, r) =>
    Math.min(250, ...counts.map((own) => Math.ceil(own[r] / 4) || Infinity)),
  )
}

function checkExams(exams: readonly TrainingExam[]): void {
  if (exams.length > segmenterLimits.exams) {
    throw new InputError(
      `A segmenter learns from at most ${segmenterLimits.exams} exams, and there are ${exams.length}.`,
    )
  }
  if (!exams.some(({ classes }) => classes.some((index) => index > 0))) {
    throw new InputError('No exam has a mask with these labels, so there is nothing to learn from.')
  }
}

function required(examples: readonly (Examples | null)[]): Examples[] {
  const found = examples.filter((example) => example !== null)
  if (found.length > 0) return found
  throw new InputError('The masks are too small or too faint in these scans to learn from.')
}

/**
 * Trains the stages in turn. Each network of a 2 mm stage leaves out one group of patients, and
 * then predicts that group. So the next stage learns from the errors that new patients will show.
 */
export function trainStages(
  exams: readonly TrainingExam[],
  { seed, base, effort = 1, onProgress }: TrainingOptions,
): Pick<Segmenter, 'stages' | 'leastVolumesMm3'> & { views: TrainingView[] } {
  checkExams(exams)
  const [{ labels }] = exams
  const regions = regionsOf(labels)
  const random = new Random(seed)
  const wanted = effort * Math.min(72, 24 + 2 * exams.length)
  const viewCount = Math.ceil(Math.max(wanted, exams.length + 24 * effort))
  const views = makeViews(exams, viewCount, effort > 1 ? 5 : 3, random.fork('views'))
  const groupCount = new Set(views.map(({ group }) => group)).size
  const fit = (stage: StageName, sets: readonly Examples[][]): Ensemble =>
    fitEnsemble(sets, {
      regions,
      steps: Math.ceil(steps[stage] * Math.sqrt(effort)),
      inputNoise: stage === 'refine' ? 0.25 : 0.35,
      random: random.fork(stage),
      start: startFrom(base, stage, exams),
    })

  const [locate, outline] = coarseStages.map((stage, index) => {
    const examples = views.map((view, n) => {
      onProgress?.(0.15 + 0.25 * (index + n / views.length))
      return coarseExamples(view, regions, view.random.fork(stage))
    })
    const sets = Array.from({ length: groupCount }, (_, group) => {
      const others = examples.filter((example, n) => example && views[n].group !== group)
      return required(others.length > 0 ? others : examples)
    })
    const ensemble = fit(stage, sets)
    for (const { cascade, group } of views) {
      cascade.advance({ ...ensemble, networks: [ensemble.networks[group]] })
    }
    return ensemble
  })

  const whole = views.filter(({ exam }) => exam !== null)
  const fine = whole.slice(-Math.max(exams.length, Math.ceil(24 * effort))).map((view, n, all) => {
    onProgress?.(0.65 + (0.15 * n) / all.length)
    const made = fineView(view)
    return made && fineExamples(made, regions, view.random.fork('refine'))
  })
  const sets = Array.from({ length: Math.ceil(effort) }, () => required(fine))
  const stages = { locate, outline, refine: fit('refine', sets) }
  return { stages, leastVolumesMm3: leastVolumes(exams, regions), views }
}

/** All the exams have the same sequences and labels. */
export function trainSegmenter(
  exams: readonly TrainingExam[],
  options: TrainingOptions,
): Segmenter {
  const { name, seed, base } = options
  const { views, ...trained } = trainStages(exams, options)
  const [{ sequences, labels }] = exams
  const corrector = trainCorrector(
    views,
    regionsOf(labels),
    startFrom(base, 'corrector', exams),
    options,
  )
  options.onProgress?.(1)
  const fingerprints = [
    ...(base?.training.fingerprints ?? []),
    ...exams.map((exam) => exam.fingerprint),
  ]
  return {
    name,
    notice: [options.notice, base?.notice].filter(Boolean).join('\n\n'),
    sequences,
    labels,
    training: {
      examCount: exams.length,
      patientCount: new Set(exams.map(({ patient }) => patient)).size,
      seed,
      base: base?.name ?? null,
      fingerprints: [...new Set(fingerprints)].sort((a, b) => a - b),
    },
    validation: null,
    ...trained,
    corrector,
  }
}
