import { mean, median } from '../../statistics/descriptive'
import { Random } from '../../statistics/random'
import { segmentHead, type Stages } from '../segment'
import { regionsOf, type RegionSummary, type TrainingOptions } from '../segmenter'
import { trainStages } from './train'
import type { TrainingExam } from './training-exam'

export interface ExamScore {
  /** For each region. It is 1 if the region is in neither mask. */
  readonly dice: Readonly<Record<string, number>>
  /** The Dice that the segmenter predicted for its own mask. */
  readonly quality: number
}

/**
 * The exams that each fold holds out, given each exam's patient. There are none for one patient.
 * Neighbouring ids tend to share a site and a scanner, so they are dealt to different folds.
 */
export function patientFolds(patients: readonly string[], seed: number, foldCount = 3): number[][] {
  const random = new Random(seed).fork('folds')
  const sorted = [...new Set(patients)].sort()
  const people = sorted.flatMap((_, n) =>
    n % foldCount === 0 ? random.shuffle(sorted.slice(n, n + foldCount)) : [],
  )
  if (people.length < 2) return []
  const folds = Array.from({ length: Math.min(foldCount, people.length) }, (): number[] => [])
  patients.forEach((patient, exam) => folds[people.indexOf(patient) % folds.length].push(exam))
  return folds
}

/** Scores the regions that both the segmenter and the exam know, at 1 mm. */
export function scoreExam(segmenter: Stages, exam: TrainingExam): ExamScore {
  const { classes, quality } = segmentHead(segmenter, exam.head)
  const known = regionsOf(segmenter.labels)
  const classCount = segmenter.labels.length + 1
  const pairs = new Int32Array((exam.labels.length + 1) * classCount)
  for (let at = 0; at < exam.classes.length; at++) {
    const pair = exam.classes[at] * classCount + classes.voxels[at]
    if (pair > 0) pairs[pair]++
  }
  const dice = regionsOf(exam.labels).flatMap(({ name, holds }): [string, number][] => {
    const found = known.find((region) => region.name === name)?.holds
    if (!found) return []
    let [shared, total] = [0, 0]
    pairs.forEach((count, pair) => {
      const [inTruth, inFound] = [
        holds[Math.floor(pair / found.length)],
        found[pair % found.length],
      ]
      shared += count * inTruth * inFound
      total += count * (inTruth + inFound)
    })
    return [[name, total > 0 ? (2 * shared) / total : 1]]
  })
  return { dice: Object.fromEntries(dice), quality }
}

/** Trains on the other exams, and scores those that are held out. */
export function validateFold(
  exams: readonly TrainingExam[],
  heldOut: readonly number[],
  options: TrainingOptions,
): ExamScore[] {
  const others = exams.filter((_, n) => !heldOut.includes(n))
  const { stages, leastVolumesMm3 } = trainStages(others, options)
  const [{ sequences, labels }] = exams
  return heldOut.map((n) => scoreExam({ sequences, labels, stages, leastVolumesMm3 }, exams[n]))
}

export function summariseScores(scores: readonly ExamScore[]): RegionSummary[] {
  return Object.keys(scores[0]?.dice ?? {}).map((region) => {
    const values = scores.map(({ dice }) => dice[region])
    return {
      region,
      meanDice: mean(values),
      medianDice: median(values),
      worstDice: Math.min(...values),
      examCount: values.length,
    }
  })
}
