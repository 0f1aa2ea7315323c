import type { Command } from 'commander'
import type { Invoke } from '../contract/api'
import type { JobName } from '../contract/jobs'
import type { GlobalOptions } from './arguments'
import { childWorkers } from './child-workers'
import { showTasks } from './progress'

/**
 * Starts the services for one command, shows their progress on standard error, and stops them.
 * They are loaded here rather than at the top, so that `--help` need not wait for them.
 */
export async function withServices(
  command: Command,
  work: (invoke: Invoke) => Promise<void>,
  expectedJobs: readonly JobName[] = [],
): Promise<void> {
  const spawnWorker = childWorkers(expectedJobs)
  const { startServices } = await import('../services')
  const services = startServices({
    spawnWorker,
    workerCount: command.optsWithGlobals<GlobalOptions>().jobs,
  })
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
