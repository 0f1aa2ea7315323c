import { onTestFinished } from 'vitest'
import { serve } from '../../main/jobs/serve'
import { startServices } from '../../main/services'
import type { SpawnWorker } from '../../main/services/workers/pool'

/** Runs jobs in this process, from source, copying messages as a process boundary would. */
export const inlineWorker: SpawnWorker = ({ onMessage }) => {
  let alive = true
  return {
    send: (request) =>
      serve(structuredClone(request), (m) => alive && onMessage(structuredClone(m))),
    kill: () => (alive = false),
  }
}

/** The real services for one test. */
export function testServices(workerCount = 2) {
  const services = startServices({ spawnWorker: inlineWorker, workerCount })
  onTestFinished(() => services.close())
  return services
}
