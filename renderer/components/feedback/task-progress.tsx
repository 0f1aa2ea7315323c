import type { ReactNode } from 'react'
import { ProgressBar } from 'react-aria-components'
import type { Task } from '../../../main/contract/tasks'
import { duration } from '../data/format'

export function TaskProgress({ task, inline }: { task: Task; inline?: boolean }): ReactNode {
  const { title, stage, done, total, secondsLeft } = task
  const text = [
    stage,
    total > 0 && `${done} of ${total}`,
    secondsLeft !== null && `${duration(secondsLeft)} left`,
  ]
  return (
    <ProgressBar
      className={`progress ${inline ? 'row' : 'stack tight'}`}
      aria-label={title}
      value={done}
      maxValue={total || 1}
      isIndeterminate={total === 0}
    >
      <span className="muted number">{text.filter(Boolean).join(' · ')}</span>
      <div className="progress-track">
        {total > 0 ? (
          <div style={{ width: `${(100 * done) / total}%` }} />
        ) : (
          <div className="unknown" />
        )}
      </div>
    </ProgressBar>
  )
}
