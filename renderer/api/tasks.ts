import { create } from 'zustand'
import type { Task } from '../../main/contract/tasks'
import { refresh } from './hooks'
import { bridge, invoke } from './invoke'

/** The session's long calls, oldest first, as they progress. */
export const useTasks = create<readonly Task[]>(() => [])

function update(task: Task): void {
  const others = useTasks.getState().filter(({ id }) => id !== task.id)
  useTasks.setState(
    [...others, task].sort((a, b) => a.id - b.id),
    true,
  )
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
// Tasks outlive a reload of the page.
void invoke('tasks.list', {}).then((tasks) => tasks.forEach(update))
