import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { labelSchemes } from '../../main/engine/image/labels'
import type { Volume } from '../../main/engine/image/volume'
import type { PreparedExam } from '../../main/engine/segmenter/segmenter'
import { trainingExam, type TrainingExam } from '../../main/engine/segmenter/training/training-exam'
import { readVolume } from '../../main/formats/image'

export interface Glioma {
  readonly patient: string
  readonly read: () => Promise<{ exam: PreparedExam; mask: Volume }>
}

/** The BraTS patients of a folder whose manifest.csv has the columns patient, flair, t1ce and mask. */
export async function listGliomas(folder: string): Promise<Glioma[]> {
  const text = await readFile(join(folder, 'manifest.csv'))
  return parse<Record<string, string>>(text, { columns: true }).map((row) => ({
    patient: row.patient,
    read: async () => {
      const [flair, t1ce, mask] = await Promise.all(
        [row.flair, row.t1ce, row.mask].map((path) => readVolume(join(folder, path))),
      )
      return { exam: { scans: { flair, t1ce }, grid: t1ce.grid }, mask }
    },
  }))
}

export async function trainingExams(
  gliomas: readonly Glioma[],
  sequences: readonly string[],
): Promise<TrainingExam[]> {
  const labels = labelSchemes.brats.labels.map(({ value, name }) => ({ value, name }))
  const exams = []
  for (const { patient, read } of gliomas) {
    const { exam, mask } = await read()
    exams.push(trainingExam(exam, mask, { patient, sequences, labels }))
  }
  return exams
}
