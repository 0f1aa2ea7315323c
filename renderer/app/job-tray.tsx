import { ListChecks, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Dialog, DialogTrigger, Popover } from 'react-aria-components'
import { causeOf } from '../../main/contract/messages'
import type { Task } from '../../main/contract/tasks'
import { useAction, useCall, useCommands } from '../api/hooks'
import { dismissTask, useTasks } from '../api/tasks'
import { Badge, type Tone } from '../components/data/badge'
import { Button, IconButton } from '../components/controls/button'
import { counted } from '../components/data/format'
import { MessageText } from '../components/feedback/message-text'
import { TaskProgress } from '../components/feedback/task-progress'

function outcomeOf({ state, failures }: Task): [Tone, string] {
  if (state === 'failed') return ['danger', 'Failed']
  if (state === 'cancelled') return ['neutral', 'Cancelled']
  if (failures.length > 0) return ['warning', `${counted(failures.length, 'case')} failed`]
  return state === 'done' ? ['success', 'Done'] : ['accent', 'Running']
}

function titleOf({ title, runId }: Task): string {
  return runId === undefined ? title : `${title} (run ${runId})`
}

function Outcome({ task }: { task: Task }): ReactNode {
  const [tone, text] = outcomeOf(task)
  return <Badge tone={tone}>{text}</Badge>
}

function Cancel({ task }: { task: Task }): ReactNode {
  const { mutate: cancel } = useAction('tasks.cancel')
  return (
    <Button small onPress={() => cancel({ id: task.id })}>
      Cancel
    </Button>
  )
}

function Job({ task }: { task: Task }): ReactNode {
  const running = task.state === 'running'
  return (
    <li className="job stack tight">
      <div className="row">
        <strong className="grow truncate">{titleOf(task)}</strong>
        <Outcome task={task} />
        {running ? (
          <Cancel task={task} />
        ) : (
          <IconButton small icon={X} label="Dismiss" onPress={() => void dismissTask(task.id)} />
        )}
      </div>
      {running && <TaskProgress task={task} />}
      {task.state === 'failed' && task.fault && (
        <p className="danger selectable">
          <MessageText note={task.fault.note ?? task.fault.message} />
        </p>
      )}
      {task.failures.map(({ subject, message, remedies = [] }, place) => (
        <p key={place} className="selectable">
          <strong className="danger">{subject}</strong>{' '}
          <MessageText note={{ cause: message, remedies }} />
        </p>
      ))}
      {task.notes.map((note) => (
        <p key={causeOf(note)} className="muted selectable">
          <MessageText note={note} />
        </p>
      ))}
    </li>
  )
}

/** The status bar: the newest job at a glance, and every job on request. */
export function JobTray(): ReactNode {
  const tasks = useTasks()
  const { data: workspace } = useCall('workspace.current', {})
  const { data: synthetic } = useCall('workspace.holdsSynthetic', workspace ? {} : null)
  const [open, setOpen] = useState(false)
  useCommands({ jobs: () => setOpen(!open) })
  const shown = tasks.findLast(({ state }) => state === 'running') ?? tasks.at(-1)
  return (
    <footer className="status-bar">
      {workspace && (
        <strong className="truncate" title={workspace.path}>
          {workspace.name}
        </strong>
      )}
      {workspace?.readOnly && <Badge tone="warning">Read-only</Badge>}
      {workspace && synthetic && <Badge tone="warning">Holds synthetic data</Badge>}
      <span className="muted grow truncate">For research, not for diagnosis</span>
      <span className="row" role="status">
        {shown && titleOf(shown)}
        {shown && shown.state !== 'running' && <Outcome task={shown} />}
      </span>
      {shown?.state === 'running' ? (
        <>
          <TaskProgress task={shown} inline />
          <Cancel task={shown} />
        </>
      ) : (
        shown?.notes[0] && <span className="muted">{counted(shown.notes.length, 'note')}</span>
      )}
      <DialogTrigger isOpen={open} onOpenChange={setOpen}>
        <Button small variant="quiet" icon={ListChecks}>
          Jobs
        </Button>
        <Popover className="popover" placement="top end" maxHeight={520}>
          <Dialog className="job-tray" aria-label="Jobs">
            {tasks.length === 0 && (
              <p className="job muted">Imports and runs will be listed here.</p>
            )}
            <ul>
              {tasks.toReversed().map((task) => (
                <Job key={task.id} task={task} />
              ))}
            </ul>
          </Dialog>
        </Popover>
      </DialogTrigger>
    </footer>
  )
}
