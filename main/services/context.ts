import type * as z from 'zod'
import type { Calls, OutputOf } from '../contract/api/call'
import type { JobInput, JobName, JobOutput } from '../contract/jobs'
import type { Workspace } from '../store/workspace'
import type { TaskControls, TaskList } from './tasks/task-list'

/** What lasts from one call to the next. */
export interface Session {
  workspace: Workspace | null
  readonly tasks: TaskList
  /** Bundled templates, the atlas and help pages. */
  readonly resourcesPath: string
  readonly workerCount: number
  /** Frees what the idle workers have loaded, before work of another kind. */
  readonly retireIdleWorkers: () => void
}

/** What a service is handed for the length of one call. */
export interface Context extends TaskControls {
  readonly session: Session
  /** The open workspace; an `InputError` where there is none. */
  readonly workspace: () => Workspace
  /** Runs a job on the next free worker. Cancelling the call kills that worker and rejects. */
  readonly run: <Name extends JobName>(
    name: Name,
    input: JobInput<Name>,
    onProgress?: (done: number, total: number) => void,
  ) => Promise<JobOutput<Name>>
}

export type Handlers<Table extends Calls> = {
  readonly [Name in keyof Table]: (
    context: Context,
    input: z.output<Table[Name]['input']>,
  ) => OutputOf<Table[Name]> | Promise<OutputOf<Table[Name]>>
}
