import type { Fault } from './errors'
import type { Note, Remedy } from './messages'

/** One case of a batch that failed while the others went on. */
export interface CaseFailure {
  readonly subject: string
  readonly message: string
  readonly remedies?: readonly Remedy[]
}

/** A long call, as the job tray and the progress bar show it. */
export interface Task {
  readonly id: number
  readonly title: string
  readonly state: 'running' | 'done' | 'failed' | 'cancelled'
  /** The run that the task executes, once the run has an id. */
  readonly runId?: number
  readonly stage: string
  /** Progress within the stage; a total of 0 means that it is not known. */
  readonly done: number
  readonly total: number
  readonly secondsLeft: number | null
  /** What the user should know about the work: a choice that was made, a case that was left out. */
  readonly notes: readonly Note[]
  readonly failures: readonly CaseFailure[]
  readonly fault: Fault | null
}
