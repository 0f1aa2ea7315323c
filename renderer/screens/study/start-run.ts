import type { Input } from '../../api/invoke'
import { invokeBatch } from '../../api/tasks'
import { goTo } from '../../app/navigation'
import { showOutcome } from '../../components/feedback/show-outcome'

/** Shows Results, where the run appears as the newest, and says how it ended. */
export async function startRun<Call extends 'runs.start' | 'runs.repeat' | 'runs.resume'>(
  call: Call,
  input: Input<Call>,
): Promise<void> {
  goTo('results', { runId: null })
  const { answer, failures } = await invokeBatch(call, input)
  const { id, exams, extracted } = answer
  const counts = ` Exams measured: ${extracted}. Read from the cache: ${exams - extracted}.`
  const done = `Run ${id} has finished.${exams > 0 ? counts : ''}`
  showOutcome(done, 'These could not be measured, and were left out:', failures)
}
