import type * as z from 'zod'
import type { Calls, OutputOf } from '../contract/api/call'
import type { JobInput, JobName, JobOutput } from '../contract/jobs'
import type { Workspace } from '../store/workspace'
import type { TaskControls, TaskList } from './tasks/task-list'

/** The state that is kept between calls. */
export interface Session {
  workspace: Workspace | null
  readonly tasks: TaskList
  /** Bundled templates, the atlas and help pages. */
  readonly resourcesPath: string
  readonly workerCount: number
  /** Stops idle workers to free their memory, before a different kind of work starts. */
  readonly retireIdleWorkers: () => void
}

/** What a handler receives for one call. */
export interface Context extends TaskControls {
  readonly session: Session
  /** The open workspace. Throws an `InputError` if there is none. */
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
