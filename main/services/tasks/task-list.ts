import { setMaxListeners } from 'node:events'
import { Cancelled, toFault } from '../../contract/errors'
import { causeOf, messageOf, type Note } from '../../contract/messages'
import type { CaseFailure, Task } from '../../contract/tasks'

/** How a running task reports to the user, and learns that it was cancelled. */
export interface TaskControls {
  readonly signal: AbortSignal
  readonly progress: (stage: string, done: number, total: number) => void
  /** Records which run the task executes, so that cancelling a run stops the right task. */
  readonly nameRun: (runId: number) => void
  /** Tells the user something: the job tray lists it and the command line prints it. */
  readonly note: (note: Note) => void
  /** Records a case that failed without stopping the others. The command line then exits with 1. */
  readonly fail: (subject: string, note: Note) => void
}

interface Running {
  readonly controller: AbortController
  readonly finished: Promise<unknown>
}

/** The shortest time between two progress updates within a stage. */
const progressIntervalMs = 100
/**
 * Each update carries all the messages so far, so messages beyond this count wait for the next
 * progress update.
 */
const maxImmediateMessages = 100

/** The long calls of a session, running and ended. */
export class TaskList {
  private readonly tasks = new Map<number, Task>()
  private readonly running = new Map<number, Running>()
  private readonly listeners = new Set<(task: Task) => void>()
  private lastId = 0

  list(): Task[] {
    return [...this.tasks.values()]
  }

  subscribe(listener: (task: Task) => void): () => void {
    this.listeners.add(listener)
    return () => this.listeners.delete(listener)
  }

  cancel(id: number): void {
    this.running.get(id)?.controller.abort(new Cancelled())
  }

  cancelAll(): void {
    for (const id of this.running.keys()) this.cancel(id)
  }

  /** Resolves when every task that is running now has ended. */
  async settled(): Promise<void> {
    await Promise.allSettled([...this.running.values()].map(({ finished }) => finished))
  }

  /** Forgets a task that has ended. */
  dismiss(id: number): void {
    if (!this.running.has(id)) this.tasks.delete(id)
  }

  async track<Value>(
    title: string,
    work: (controls: TaskControls) => Promise<Value>,
  ): Promise<Value> {
    const id = ++this.lastId
    const controller = new AbortController()
    setMaxListeners(0, controller.signal)
    let task: Task = {
      id,
      title,
      state: 'running',
      stage: '',
      done: 0,
      total: 0,
      secondsLeft: null,
      notes: [],
      failures: [],
      fault: null,
    }
    const notes = new Map<string, Note>()
    const failures: CaseFailure[] = []
    const update = (change: Partial<Task>): void => {
      task = { ...task, notes: [...notes.values()], failures: [...failures], ...change }
      this.tasks.set(id, task)
      for (const listener of this.listeners) listener(task)
    }
    let stageStartMs = 0
    let announcedMs = 0
    const controls: TaskControls = {
      signal: controller.signal,
      progress: (stage, done, total) => {
        const nowMs = performance.now()
        if (stage !== task.stage) stageStartMs = nowMs
        else if (done < total && nowMs - announcedMs < progressIntervalMs) return
        announcedMs = nowMs
        const spentSeconds = (nowMs - stageStartMs) / 1000
        const known = done > 0 && total > 0 && spentSeconds > 0.5
        const secondsLeft = known ? (spentSeconds * (total - done)) / done : null
        update({ stage, done, total, secondsLeft })
      },
      nameRun: (runId) => update({ runId }),
      note: (note) => {
        const cause = causeOf(note)
        if (!notes.has(cause) && notes.set(cause, note).size <= maxImmediateMessages) update({})
      },
      fail: (subject, note) => {
        const { remedies } = messageOf(note)
        const failure = {
          subject,
          message: causeOf(note),
          ...(remedies.length > 0 && { remedies }),
        }
        if (failures.push(failure) <= maxImmediateMessages) update({})
      },
    }
    const finished = work(controls)
    this.running.set(id, { controller, finished })
    update({})
    try {
      const value = await finished
      update({ state: 'done', secondsLeft: null })
      return value
    } catch (error) {
      const fault = toFault(error)
      update({ state: fault.kind === 'cancelled' ? 'cancelled' : 'failed', fault })
      throw error
    } finally {
      this.running.delete(id)
      // Cancel any jobs that are still running in parallel with a failed job.
      controller.abort(new Cancelled())
    }
  }
}
