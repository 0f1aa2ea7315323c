import type { ReportJobs } from '../../contract/jobs/reports'
import type { SignalCurves } from '../../contract/report'
import { featureColumnsOf } from '../../engine/study/columns'
import { examPicture, featurePicture, regionCurves } from '../../engine/study/picture'
import { type PatientPicture, regionRow, tileRow } from '../../report/facts/tiles'
import type { Job } from '../job'
import { readExam } from '../studies/read-exam'

export const draw: Job<ReportJobs['reports.draw']> = async ({ recipe, request, files }) => {
  const { kind, heading, feature, examples } = request
  const column =
    feature === undefined
      ? undefined
      : featureColumnsOf(recipe).find(({ name }) => name === feature)
  const pictures: PatientPicture[] = []
  const curves: SignalCurves[] = []
  for (const [
    n,
    { patient, caption, label, sequence = column?.part.sequence },
  ] of examples.entries()) {
    const { prepared } = files[n]
    const brainKey = kind === 'gallery' ? null : prepared.brainKey
    const { readScan, ...masks } = await readExam(
      // Only a picture of a feature shows the study's regions, which may need other scans.
      column ? recipe : { ...recipe, regions: [] },
      { ...files[n], prepared: { ...prepared, brainKey } },
    )
    const exam = { ...masks, scan: sequence === undefined ? null : await readScan(sequence) }
    if (column && kind === 'curves') {
      const own = regionCurves(recipe, exam, label, column)
      if (own) curves.push({ ...own, patient, caption: caption.replace('\n', ': ') })
      continue
    }
    const picture = column
      ? featurePicture(recipe, exam, label, column, kind === 'regions')
      : examPicture(exam, label)
    if (picture) pictures.push({ patient, caption, picture, closeUp: kind === 'descriptors' })
  }
  if (pictures.length === 0) return { rows: [], curves }
  return {
    rows: [kind === 'regions' ? regionRow(heading, pictures[0]) : tileRow(heading, pictures)],
    curves,
  }
}
