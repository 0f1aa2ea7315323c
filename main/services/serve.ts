import { availableParallelism } from 'node:os'
import type { Api, CallName, Invoke } from '../contract/api'
import type { Call } from '../contract/api/call'
import { pathsIn } from '../contract/api/paths'
import { InputError } from '../contract/errors'
import { parseInput } from '../contract/parse-input'
import type { Context, Handlers, Session } from './context'
import { guardPaths } from './guard-paths'
import { resourcesPath } from './installation'
import { type TaskControls, TaskList } from './tasks/task-list'
import { type SpawnWorker, WorkerPool } from './workers/pool'

export interface Services<Served extends CallName = CallName> {
  /** Validates the call's name and input, so both may be untrusted. */
  readonly invoke: Invoke<Served>
  readonly tasks: TaskList
  /** Cancels what is running, stops the workers and closes the workspace. */
  readonly close: () => Promise<void>
}

export interface ServiceOptions {
  readonly spawnWorker: SpawnWorker
  readonly workerCount?: number
  /** How many of them to start at once. The others start when there is work for them. */
  readonly workersAhead?: number
}

const ignore = (): void => undefined

/** Answers some calls of the API, or all of them, with a pool of workers and a list of tasks. */
export function serve<Served extends CallName>(
  calls: Pick<Api, Served>,
  handlers: Handlers<Pick<Api, Served>>,
  { spawnWorker, workerCount = availableParallelism(), workersAhead = 1 }: ServiceOptions,
): Services<Served> {
  const pool = new WorkerPool(spawnWorker, workerCount)
  const session: Session = {
    workspace: null,
    tasks: new TaskList(),
    resourcesPath,
    workerCount,
    retireIdleWorkers: () => pool.retireIdle(),
  }
  pool.warm(workersAhead)

  function contextOf(controls: TaskControls, urgent: boolean): Context {
    // A call keeps the workspace it began with, even if another is opened meanwhile.
    let workspace = session.workspace
    return {
      ...controls,
      session,
      workspace: () => {
        workspace ??= session.workspace
        if (!workspace) throw new InputError('No workspace is open. Open or create one first.')
        return workspace
      },
      run: (name, input, onProgress) =>
        pool.run(name, input, { signal: controls.signal, onProgress, urgent }),
    }
  }

  async function invoke(name: Served, unchecked: unknown): Promise<unknown> {
    if (!Object.hasOwn(calls, name)) throw new Error(`There is no call named "${name}"`)
    const { input: schema, task }: Call = calls[name]
    const input = parseInput(schema, unchecked)
    guardPaths(pathsIn(schema, input))
    const handler = handlers[name] as (context: Context, input: unknown) => unknown
    if (task) {
      return session.tasks.track(task, async (controls) => {
        return await handler(contextOf(controls, false), input)
      })
    }
    const { signal } = new AbortController()
    return handler(
      contextOf({ signal, progress: ignore, nameRun: ignore, note: ignore, fail: ignore }, true),
      input,
    )
  }

  return {
    invoke: invoke as Invoke<Served>,
    tasks: session.tasks,
    close: async () => {
      session.tasks.cancelAll()
      pool.close()
      await session.tasks.settled()
      await session.workspace?.close()
    },
  }
}
