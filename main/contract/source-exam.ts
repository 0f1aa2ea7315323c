import type { Exam, StoredSegmentation } from './cohort'
import type { SourceExam, SourceMask } from './preprocessing'

function sourceMask(stored: StoredSegmentation | null | undefined): SourceMask | null {
  return stored ? { key: stored.key, grid: stored.summary.grid, sequence: stored.sequence } : null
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
    scans: exam.scans.map(({ sequence, key, summary: { grid, frames }, adjustment }) => ({
      sequence,
      key,
      grid,
      frames,
      adjustment,
    })),
    segmentation: sourceMask(segmentation),
    brain: sourceMask(exam.brainMask),
    baseline: exam.id === first.id ? null : sourceExam(patient, first),
  }
}
