import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { startServices } from '../../main/services'
import { scratchFolder } from './scratch'
import { inlineWorker } from './services'
import { csvOf, scanStudy, syntheticScans } from './synthetic-scans'

/** Tiny synthetic scans with their manifest and a study file, and a place for a workspace. */
export async function smallStudy(patients = 8, study: object = scanStudy) {
  const folder = scratchFolder()
  const rows = await syntheticScans(folder, patients)
  const [manifestPath, studyPath] = ['manifest.csv', 'study.yaml'].map((name) => join(folder, name))
  writeFileSync(manifestPath, csvOf(rows))
  writeFileSync(studyPath, JSON.stringify(study))
  return { folder, rows, manifestPath, studyPath, path: join(folder, 'workspace') }
}

/** The files that hold a run's numbers. */
export function numbersIn(folder: string) {
  return ['features.csv', 'predictions.csv', 'results.json'].map((name) =>
    readFileSync(join(folder, name), 'utf8'),
  )
}

/** Services on a workspace, with the jobs they start. A job is not run if `intercept` gives true. */
export async function watchedServices(path: string, intercept = (_request, _listeners) => false) {
  const jobs: string[] = []
  const services = startServices({
    workerCount: 2,
    spawnWorker: (listeners) => {
      const worker = inlineWorker(listeners)
      const send = (request) => {
        jobs.push(request.name)
        if (!intercept(request, listeners)) worker.send(request)
      }
      return { ...worker, send }
    },
  })
  onTestFinished(() => services.close())
  await services.invoke('workspace.create', { path })
  return {
    ...services,
    count: (name: string) => jobs.filter((job) => job === name).length,
    failures: () => services.tasks.list().at(-1)!.failures,
    /** Runs a study, and gives its numbers. */
    run: async (study: Record<string, unknown> = scanStudy) =>
      numbersIn(join(path, 'runs', String((await services.invoke('runs.start', { study })).id))),
  }
}

/** The numbers of a study in a workspace of its own, where nothing goes wrong. */
export async function undisturbed(manifestPath: string, study?: Record<string, unknown>) {
  const { invoke, run } = await watchedServices(scratchFolder())
  await invoke('cohorts.importManifest', { path: manifestPath })
  return run(study)
}
