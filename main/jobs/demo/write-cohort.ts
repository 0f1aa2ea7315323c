import { join } from 'node:path'
import type { JobInput } from '../../contract/jobs'
import type { WrittenExam, WrittenPatient } from '../../contract/jobs/demo'
import type { Series, Volume } from '../../engine/image/volume'
import { Random } from '../../engine/statistics/random'
import { syntheticPatient, usualSize } from '../../engine/synthetic/cohorts'
import { syntheticExam } from '../../engine/synthetic/exam'
import { syntheticId } from '../../engine/synthetic/patient-ids'
import { writeSeries, writeVolume } from '../../formats/image'
import { writeTable } from '../../formats/table'
import { readAnatomy } from './anatomy'

export function usualSizeOf({ template }: JobInput<'demo.usualSize'>): number {
  return usualSize(template)
}

export async function writePatient({
  settings,
  index,
  folderPath,
  resourcesPath,
}: JobInput<'demo.writePatient'>): Promise<WrittenPatient> {
  const anatomy = await readAnatomy(resourcesPath)
  const patient = syntheticPatient(settings, index)
  const id = syntheticId(index)
  const exams: WrittenExam[] = []
  for (const visit of patient.visits) {
    const exam = syntheticExam(anatomy, patient, visit, new Random(settings.seed).fork(index))
    const write = async (name: string, image: Volume | Series): Promise<string> => {
      const file = `${id}/${visit.name.replace(' ', '-')}/${name}.nii.gz`
      const path = join(folderPath, file)
      await ('frames' in image ? writeSeries(path, image) : writeVolume(path, image))
      return file
    }
    const scans: Record<string, string> = {}
    for (const [sequence, scan] of exam.scans) scans[sequence] = await write(sequence, scan)
    exams.push({
      exam: visit.name,
      scans,
      truth: await write('true_mask', exam.truth),
      brain: await write('brain_mask', exam.brain),
      isOutlined: visit.isOutlined,
    })
  }
  return { patient: id, site: patient.site, exams, clinical: patient.clinical }
}

export async function writeCells({ path, rows }: JobInput<'demo.writeTable'>): Promise<void> {
  await writeTable(path, {
    header: Object.keys(rows[0]),
    rows: rows.map((row) => Object.values(row)),
  })
}
