import { about } from '../contract/messages'
import type { Task } from '../contract/tasks'
import { worded } from './wording'

const barWidth = 24

function progressLine({ stage, title, done, total, secondsLeft }: Task): string {
  if (total === 0) return `${stage || title}…`
  const filled = Math.round((barWidth * done) / total)
  const left = secondsLeft === null ? '' : `, ${Math.ceil(secondsLeft)} s left`
  return `${stage} ${'█'.repeat(filled)}${'░'.repeat(barWidth - filled)} ${Math.floor(done)}/${total}${left}`
}

/** Prints each note and failure once, and on a terminal keeps a progress bar below them. */
export function showTasks(stream: NodeJS.WriteStream): (task: Task) => void {
  const printed = new Map<number, { notes: number; failures: number }>()
  return (task) => {
    const seen = printed.get(task.id) ?? { notes: 0, failures: 0 }
    printed.set(task.id, { notes: task.notes.length, failures: task.failures.length })
    const lines = [
      ...task.notes.slice(seen.notes),
      ...task.failures
        .slice(seen.failures)
        .map(({ subject, message, remedies = [] }) => about(subject, { cause: message, remedies })),
    ]
    if (stream.isTTY) stream.write('\r\x1b[K')
    for (const line of lines) stream.write(`${worded(line)}\n`)
    if (stream.isTTY && task.state === 'running') {
      stream.write(progressLine(task).slice(0, (stream.columns || 80) - 1))
    }
  }
}
