import { readFileSync } from 'node:fs'
import { join } from 'node:path'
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

/** Trains on a table, and gives the results that were written. */
export async function trainedResults({ invoke }, input) {
  await invoke('analysis.train', input)
  return JSON.parse(readFileSync(join(input.outPath, 'results.json'), 'utf8'))
}
