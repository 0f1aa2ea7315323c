import type { Exam, Patient, Scan } from '../../contract/cohort'
import { preprocessingSettings } from '../../contract/preprocessing'
import { scanOf } from '../../rules/choose-scans'
import { sourceExam } from '../../rules/source-exam'
import { gridOnReference } from '../../contract/viewing'
import { loadExam } from '../../store/queries/load-cohort'
import type { Context } from '../context'
import { planRoutes } from '../preprocessing/routes'
import { Steps, workspaceStorage } from '../preprocessing/steps'
import type { Handler } from './handler'

/**
 * A scan's grid in the space of another scan, after default registration and any manual correction.
 */
export async function placedGrid(
  context: Context,
  patient: Patient,
  exam: Exam,
  sequence: string,
  reference: string,
): Promise<Scan['summary']['grid']> {
  const source = { ...sourceExam(patient, exam), baseline: null }
  const steps = new Steps(context, workspaceStorage(context.workspace()), exam.id)
  const routeTo = await planRoutes(
    steps,
    source,
    scanOf(source, reference),
    preprocessingSettings.parse({}),
  )
  const scan = scanOf(source, sequence)
  return gridOnReference(scan.grid, await routeTo(scan))
}

export const placeScan: Handler<'viewing.place'> = async (context, request) => {
  const { patient, exam } = await loadExam(context.workspace(), request.examId)
  return placedGrid(context, patient, exam, request.sequence, request.reference)
}
