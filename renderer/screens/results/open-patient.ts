import { InputError } from '../../../main/contract/errors'
import type { FinishedRun } from '../../../main/contract/run'
import { invoke } from '../../api/invoke'
import { openViewer } from '../../app/navigation'
import { showError } from '../../components/feedback/toasts'

/**
 * The item with the longest name that begins `text`. A sample is named by its patient, then its exam
 * where there are several, and then its label.
 */
function namedBy<Item>(
  text: string,
  items: readonly Item[],
  nameOf: (item: Item) => string,
): Item | undefined {
  return items
    .filter((item) => `${text} `.startsWith(`${nameOf(item)} `))
    .sort((a, b) => nameOf(b).length - nameOf(a).length)
    .at(0)
}

/**
 * The action that opens the viewer at a sample's exam. Undefined if the name matches no patient of
 * the run.
 */
export function openerOf({ patients }: FinishedRun, sample: string): (() => void) | undefined {
  const patient = namedBy(sample, patients, ({ name }) => name)
  return patient && (() => void open(patient.id, sample).catch(showError))
}

async function open(patientId: number, sample: string): Promise<void> {
  const { code, exams } = await invoke('cohorts.patient', { patientId })
  const exam =
    namedBy(sample, exams, ({ name }) => `${code} ${name}`) ??
    exams.find(({ scans }) => scans.length > 0)
  if (!exam) throw new InputError(`${code} has no scans to show.`)
  openViewer({ subject: { examId: exam.id } })
}
