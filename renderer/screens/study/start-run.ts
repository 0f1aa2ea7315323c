import type { Study } from '../../../main/contract/study'
import { invoke } from '../../api/invoke'
import { goTo } from '../../app/navigation'
import { showDone } from '../../components/toasts'

/** Shows Results, where the run appears as the newest. */
export async function startRun(study: Study, cohort: number): Promise<void> {
  goTo('results', { runId: null })
  const { id, exams, extracted } = await invoke('runs.start', { study, cohort })
  showDone(
    `Run ${id} has finished. Exams measured: ${extracted}. Recalled from earlier: ${exams - extracted}.`,
  )
}
