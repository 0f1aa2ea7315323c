import { create } from 'zustand'
import type { Task } from '../../main/contract/tasks'
import { refresh } from './hooks'
import { bridge, type Input, invoke, type Name, type Output } from './invoke'

/** The session's long calls, oldest first, as they progress. */
export const useTasks = create<readonly Task[]>(() => [])

function update(task: Task): void {
  const others = useTasks.getState().filter(({ id }) => id !== task.id)
  useTasks.setState(
    [...others, task].sort((a, b) => a.id - b.id),
    true,
  )
}

export interface BatchOutcome<Answer> extends Pick<Task, 'failures' | 'notes'> {
  readonly answer: Answer
}

/**
 * Calls a task that continues after a case fails. Returns its answer with its failures and notes.
 */
export async function invokeBatch<N extends Name>(
  name: N,
  input: Input<N>,
): Promise<BatchOutcome<Output<N>>> {
  const lastId = (await invoke('tasks.list', {})).at(-1)?.id ?? 0
  const answer = await invoke(name, input)
  const own = (await invoke('tasks.list', {})).find(({ id }) => id > lastId)
  return { answer, failures: own?.failures ?? [], notes: own?.notes ?? [] }
}

export async function dismissTask(id: number): Promise<void> {
  await invoke('tasks.dismiss', { id })
  useTasks.setState((tasks) => tasks.filter((task) => task.id !== id), true)
}

bridge.subscribe((event) => {
  if (event.type !== 'task') return
  update(event.task)
  if (event.task.state !== 'running') void refresh()
})
// Tasks keep running when the page is reloaded.
void invoke('tasks.list', {}).then((tasks) => tasks.forEach(update))
