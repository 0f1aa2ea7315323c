import type { Clinical, Exam, Patient, StoredSegmentation } from '../../contract/cohort'
import type { PlannedExam, Reading } from '../../contract/run'
import { sourceExam } from '../../rules/source-exam'
import type { Recipe } from '../../contract/study'
import { InputError } from '../../engine/input-error'
import { argMax } from '../../engine/statistics/descriptive'
import { allSequences, readsScans } from '../../engine/study/protocol'
import { scannersOf } from './acquisition'
import { sameText } from './findings'
import { labelsOf, lacksNames } from './plan-labels'

/** A patient, or one of their exams, that may become a sample. */
export interface Candidate {
  readonly patient: Patient
  readonly name: string
  readonly clinical: Clinical
  readonly exam: Exam | null
  /** The patient's first exam, where deltas are taken over exams. */
  readonly baseline: Exam | null
}

export function candidatesOf(patient: Patient, recipe: Recipe): Candidate[] {
  const overExams = recipe.deltas?.over === 'exams'
  const baseline = overExams ? (patient.exams.at(0) ?? null) : null
  const exams = patient.exams.slice(overExams ? 1 : 0)
  if (exams.length === 0)
    return [{ patient, name: patient.code, clinical: patient, exam: null, baseline }]
  return (recipe.exams === 'each' ? exams : exams.slice(0, 1)).map((exam) => ({
    patient,
    name:
      recipe.exams === 'each' && exams.length > 1 ? `${patient.code} ${exam.name}` : patient.code,
    clinical: exam,
    exam,
    baseline,
  }))
}

function sampleLabelsOf(labels: PlannedExam['labels'], sampled: readonly string[]): number[] {
  return sampled.flatMap(
    (id) =>
      labels.find(({ name, value }) => sameText(name, id) || sameText(value, id))?.value ?? [],
  )
}

/** Why a candidate's images cannot be measured, or null if they can. */
export function missingImaging(
  { exam, baseline }: Candidate,
  recipe: Recipe,
  sampled: readonly string[] | null,
): string | null {
  if (recipe.measurements.length === 0) return null
  if (!exam) return baseline ? 'No second exam' : 'No scans'
  for (const { scans, segmentations } of baseline ? [baseline, exam] : [exam]) {
    const has = (name: string): boolean => scans.some(({ sequence }) => sequence === name)
    const absent = recipe.sequences.find((name) => !has(name))
    if (absent) return `No ${absent} scan`
    if (scans.length === 0) return 'No scans'
    const used = allSequences(recipe)
    if (used.length > 0 && !used.some(has)) return "None of the study's sequences"
    if (segmentations.length === 0) return 'No segmentation'
    const labels = labelsOf(segmentations[0], recipe)
    if (labels.length === 0 && readsScans(recipe)) return 'An empty segmentation'
    if (readsScans(recipe) && lacksNames(labels, recipe)) return 'A mask with unnamed labels'
    if (sampled && sampleLabelsOf(labels, sampled).length === 0) return "None of the study's labels"
  }
  return null
}

function baselineFramesOf(
  patient: Patient,
  exam: Exam,
  { baselineVariable }: Recipe,
): [number, number] | null {
  const last = [...exam.variables].find(
    ([name]) => baselineVariable && sameText(name, baselineVariable),
  )?.[1]
  if (last === undefined) return null
  if (typeof last === 'number' && Number.isInteger(last) && last >= 0) return [0, last]
  throw new InputError(
    `${patient.code}: ${baselineVariable} is ${last}. Give the number of a frame, counted from 0.`,
  )
}

/**
 * How many masks of each exam to measure. An ICC uses only the exams that have all of them, so a
 * third reader of a few exams would discard most of the second reader's work. The chosen number is
 * the one that gives the ICC the most degrees of freedom.
 */
export function masksPerExam(candidates: readonly Candidate[]): number {
  const counts = candidates.map(({ exam }) => exam?.segmentations.length ?? 0)
  const options = [...new Set(counts)].filter((count) => count > 1).sort((a, b) => a - b)
  const degreesOfFreedom = options.map(
    (masks) => (counts.filter((count) => count >= masks).length - 1) * (masks - 1),
  )
  return options.at(argMax(degreesOfFreedom)) ?? 1
}

/**
 * Gives an exam's masks with the main one first. The others are stored in the order in which they
 * were drawn. The ICC needs each reader in the same place, so they are sorted, busiest reader first.
 */
function maskSorter(candidates: readonly Candidate[]): (exam: Exam) => StoredSegmentation[] {
  const counts = new Map<string, number>()
  for (const { reader } of candidates.flatMap(({ exam }) => exam?.segmentations ?? []))
    counts.set(reader, (counts.get(reader) ?? 0) + 1)
  const countOf = ({ reader }: StoredSegmentation): number => counts.get(reader) ?? 0
  return ({ segmentations: [main, ...others] }) => [
    main,
    ...others.sort((a, b) => countOf(b) - countOf(a) || (a.reader < b.reader ? -1 : 1)),
  ]
}

/**
 * Lists each exam and reader's mask to measure once, and gives each candidate's indices into that
 * list.
 */
export function planExams(
  candidates: readonly Candidate[],
  recipe: Recipe,
  sampled: readonly string[] | null,
  everyReader: boolean,
): { exams: PlannedExam[]; mainExamCount: number; readings: Reading[][] } {
  const exams: PlannedExam[] = []
  const places = new Map<string, number>()
  const masksOf = maskSorter(candidates)
  const place = (patient: Patient, exam: Exam, reader: number): number => {
    const known = places.get(`${exam.id}/${reader}`)
    if (known !== undefined) return known
    const segmentation = masksOf(exam)[reader]
    const labels = labelsOf(segmentation, recipe)
    const source = sourceExam(patient, exam, segmentation)
    places.set(`${exam.id}/${reader}`, exams.length)
    return (
      exams.push({
        ...source,
        subject: reader > 0 ? `${source.subject} (${segmentation.reader})` : source.subject,
        labels,
        sampleLabels: sampled && sampleLabelsOf(labels, sampled),
        mirrorShiftMm: segmentation.summary.mirrorShiftMm ?? null,
        baselineFrames: baselineFramesOf(patient, exam, recipe),
        names: { patient: patient.code, exam: exam.name },
        scanners: scannersOf(exam),
      }) - 1
    )
  }
  const readingOf = ({ patient, exam, baseline }: Candidate, reader: number): Reading[] => {
    const read = (one: Exam): boolean => reader < one.segmentations.length
    if (recipe.measurements.length === 0 || !exam || !read(exam) || (baseline && !read(baseline)))
      return []
    return [
      {
        baseline: baseline && place(patient, baseline, reader),
        exam: place(patient, exam, reader),
      },
    ]
  }
  const readings = candidates.map((candidate) => readingOf(candidate, 0))
  const mainExamCount = exams.length
  const readers = everyReader ? masksPerExam(candidates) : 1
  candidates.forEach((candidate, n) => {
    for (let reader = 1; reader < readers; reader++)
      readings[n].push(...readingOf(candidate, reader))
  })
  return { exams, mainExamCount, readings }
}
