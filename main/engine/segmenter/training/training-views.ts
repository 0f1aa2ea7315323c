import { crop } from '../../image/box'
import type { Random } from '../../statistics/random'
import { blockOffsets, forEachBlock } from '../blocks'
import { Cascade, enlarge, fineBoxAround } from '../cascade'
import type { Probabilities } from '../features/context'
import { coarseLevel, fineLevel } from '../head'
import { addRemnant, withoutLesion, transplant } from './augment-anatomy'
import { type Labelled, rescan, withoutEnhancement } from './augment-scanner'
import { regionsOf } from '../segmenter'
import type { TrainingExam } from './training-exam'

/** One augmented copy of an exam at 2 mm, part of the way through the stages. */
export interface TrainingView {
  readonly cascade: Cascade
  readonly classes: Uint8Array
  /** The group of patients that it was made from. */
  readonly group: number
  /** Where the view keeps the exam's anatomy, so that it can be made again at 1 mm. */
  readonly exam: TrainingExam | null
  readonly rescan: (head: Labelled) => Labelled
  readonly random: Random
}

/** Each 2 mm voxel takes the commonest class of its eight, and a lesion wins a tie. */
function coarseCopy(exam: TrainingExam): Labelled {
  const level = coarseLevel(exam.head, exam.sequences)
  const classes = new Uint8Array(level.brain.length)
  const offsets = blockOffsets(exam.head.grid)
  const votes = new Uint8Array(exam.labels.length + 1)
  forEachBlock(exam.head.grid, (at, first) => {
    let labelled = 0
    for (let n = 0; n < 8; n++) if (exam.classes[first + offsets[n]]) labelled++
    if (labelled < 4) return
    votes.fill(0)
    for (let n = 0; n < 8; n++) votes[exam.classes[first + offsets[n]]]++
    classes[at] = votes.lastIndexOf(Math.max(...votes.subarray(1)))
  })
  return { level, classes }
}

/**
 * Makes the augmented views. Groups are numbered from 0 with no gaps. Each exam's first view keeps
 * its anatomy, and also its intensities if there are at least two views for each exam.
 */
export function makeViews(
  exams: readonly TrainingExam[],
  count: number,
  groupCount: number,
  stream: Random,
): TrainingView[] {
  const patients = stream.shuffle([...new Set(exams.map(({ patient }) => patient))])
  const groups = exams.map(({ patient }) => patients.indexOf(patient) % groupCount)
  const copies = exams.map(coarseCopy)
  const [{ labels }] = exams
  return Array.from({ length: count }, (_, n) => {
    const random = stream.fork(n)
    const index = n % exams.length
    const group = groups[index]
    const isUnchanged = n < exams.length && count >= 2 * exams.length
    const kind = n < exams.length ? 1 : random.uniform()
    let head = kind < 0.3 ? withoutLesion(copies[index]) : copies[index]
    if (kind > 0.08 && kind < 0.4) {
      const donors = copies.filter((_, other) => groups[other] === group)
      head = transplant(head, donors[random.integer(donors.length)], random)
    }
    const exam = kind >= 0.4 ? exams[index] : null
    if (!isUnchanged && random.uniform() < 0.4) head = addRemnant(head, random)
    const fades = random.uniform() < 0.12
    const rescanned = (own: Labelled): Labelled =>
      isUnchanged
        ? own
        : rescan(fades ? withoutEnhancement(own, labels) : own, random.fork('scanner'))
    const { level, classes } = rescanned(head)
    const cascade = new Cascade(level, regionsOf(labels))
    return { cascade, classes, group, exam, rescan: rescanned, random }
  })
}

/** The same view at 1 mm around its lesions, with what the 2 mm stages made of it. */
export function fineView(view: TrainingView): (Labelled & { probabilities: Probabilities }) | null {
  const { grid } = view.cascade.level
  const box = fineBoxAround({ grid, voxels: view.classes })
  if (!view.exam || !box) return null
  const { head, sequences, classes } = view.exam
  return {
    ...view.rescan({
      level: fineLevel(head, sequences, box),
      classes: crop({ grid: head.grid, voxels: classes }, box).voxels,
    }),
    probabilities: enlarge(grid, view.cascade.probabilities(), box),
  }
}
