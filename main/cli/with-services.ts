import { availableParallelism } from 'node:os'
import type { Command } from 'commander'
import type { CallName, Invoke } from '../contract/api'
import type { JobName } from '../contract/jobs'
import type { ServiceOptions, Services } from '../services/serve'
import type { GlobalOptions } from './arguments'
import { childWorkers } from './child-workers'
import { showTasks } from './progress'

/** What a command will first ask of its workers, so that they can get ready while the services load. */
interface FirstWork {
  readonly jobs?: readonly JobName[]
  readonly workers?: number
}

/**
 * Starts some services for one command, shows their progress on standard error, and stops them.
 * They are loaded here rather than at the top, so that `--help` need not wait for them.
 */
export async function withServicesOf<Served extends CallName>(
  load: () => Promise<{ startServices: (options: ServiceOptions) => Services<Served> }>,
  command: Command,
  work: (invoke: Invoke<Served>) => Promise<void>,
  { jobs, workers = 1 }: FirstWork = {},
): Promise<void> {
  const workerCount = command.optsWithGlobals<GlobalOptions>().jobs ?? availableParallelism()
  const workersAhead = Math.min(workers, workerCount)
  const spawnWorker = childWorkers(jobs, workersAhead)
  const { startServices } = await load()
  const services = startServices({ spawnWorker, workerCount, workersAhead })
  const { tasks } = services
  const cancel = (): void => {
    tasks.cancelAll()
  }
  tasks.subscribe(showTasks(process.stderr))
  process.once('SIGINT', cancel).once('SIGTERM', cancel)
  try {
    await work(services.invoke)
    if (tasks.list().some(({ failures }) => failures.length > 0)) process.exitCode = 1
  } finally {
    await services.close()
  }
}

export function withServices(
  command: Command,
  work: (invoke: Invoke) => Promise<void>,
  firstWork?: FirstWork,
): Promise<void> {
  return withServicesOf(() => import('../services'), command, work, firstWork)
}
