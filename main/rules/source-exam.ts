import type { Exam, Scan, StoredSegmentation } from '../contract/cohort'
import { bValuesOf } from './diffusion'
import type { SourceExam, SourceMask, SourceScan } from '../contract/preprocessing'
import { scanUnderMask, chooseReference } from './choose-scans'

function sourceMask(stored: StoredSegmentation | null | undefined): SourceMask | null {
  return stored ? { key: stored.key, grid: stored.summary.grid, sequence: stored.sequence } : null
}

function sourceScan(scan: Scan): SourceScan {
  const { sequence, key, summary, adjustment, adjustedAfter } = scan
  const bValues = bValuesOf(scan)
  return {
    sequence,
    key,
    grid: summary.grid,
    frames: summary.frames,
    adjustment,
    ...(adjustedAfter && { adjustedAfter }),
    ...(bValues && { bValues }),
  }
}

type Imaged = Pick<Exam, 'id' | 'name' | 'scans' | 'segmentations' | 'brainMask'>

/** An exam of a cohort as preprocessing takes it; by default, with its main reader's labels. */
export function sourceExam(
  patient: { readonly code: string; readonly exams: readonly Imaged[] },
  exam: Imaged,
  segmentation = exam.segmentations.at(0),
): SourceExam {
  const [first] = patient.exams
  return {
    id: exam.id,
    subject: patient.exams.length > 1 ? `${patient.code} ${exam.name}` : patient.code,
    scans: exam.scans.map(sourceScan),
    segmentation: sourceMask(segmentation),
    brain: sourceMask(exam.brainMask),
    baseline: exam.id === first.id ? null : sourceExam(patient, first),
  }
}

/** The scan that a mask lies on or, with no mask, the exam's usual reference. */
export function frameOf(exam: SourceExam, mask?: Omit<SourceMask, 'key'> | null): SourceScan {
  const sequences = exam.scans.map(({ sequence }) => sequence)
  const usual = chooseReference(exam, sequences, undefined)
  return mask ? scanUnderMask(exam, { ...mask, key: '' }, usual) : usual
}
