import type { Study } from '../../../main/contract/study'
import { invoke } from '../../api/invoke'
import { goTo } from '../../app/navigation'
import { showDone } from '../../components/toasts'

/** Shows Results, where the run appears as the newest. */
export async function startRun(study: Study, cohort: number): Promise<void> {
  goTo('results', { runId: null })
  const { id, account } = await invoke('runs.start', { study, cohort })
  showDone(
    `Run ${id} has finished. Exams measured: ${account.extracted}. Recalled from earlier: ${account.exams - account.extracted}.`,
  )
}
