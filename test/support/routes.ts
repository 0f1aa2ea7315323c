import { readFileSync } from 'node:fs'
import { join, parse } from 'node:path'
import { scratchFolder } from './scratch'
import { testServices } from './services'

/** A learner that remembers its training rows, so that any leak shows. */
export const remembering = {
  models: [{ learner: { use: 'knn', neighbours: 1 } }],
  validation: [{ use: 'k-fold', folds: 5, repeats: 1 }],
  importance: false,
  resamples: 200,
}

function outcomeIn(folder, tasks) {
  const text = (name) => readFileSync(join(folder, name), 'utf8')
  const notes = tasks.list().flatMap((task) => task.notes)
  return { folder, notes: notes.join('\n'), text, results: JSON.parse(text('results.json')) }
}

/** The two ways from a table to a result, through the calls that the window makes too. */
export const routes = {
  async train({ path, clinicalPath, analysis = remembering, ...options }) {
    const { invoke, tasks } = testServices(1)
    const [outPath, studyPath] = [scratchFolder(), join(scratchFolder(), 'study.yaml')]
    await invoke('studies.save', { path: studyPath, study: { analysis } })
    const joinPaths = clinicalPath ? [clinicalPath] : []
    await invoke('analysis.train', { path, joinPaths, studyPath, outPath, ...options })
    return outcomeIn(outPath, tasks)
  },

  async 'import and run'({ path, clinicalPath, analysis = remembering, target, ...options }) {
    const { covariates, positive, negative, ...importing } = options
    const { invoke, tasks } = testServices(1)
    const outPath = scratchFolder()
    await invoke('workspace.create', { path: join(scratchFolder(), 'workspace') })
    await invoke('tables.import', { path, kind: 'features', ...importing })
    if (clinicalPath) await invoke('tables.import', { path: clinicalPath })
    const classes = [negative, positive].flatMap((values) => (values ? { name: values[0] } : []))
    const { id } = await invoke('runs.start', {
      study: {
        outcome: { use: 'classes', variable: target, classes },
        featureTables: [parse(path).name],
        measurements: [],
        exams: 'each',
        covariates,
        analysis,
      },
    })
    await invoke('runs.export', { id, outPath })
    return outcomeIn(outPath, tasks)
  },
}

export async function validated(modelPath, inputPath, options = {}) {
  const { invoke } = testServices(1)
  const input = { modelPath, inputPath, outPath: scratchFolder(), ...options }
  return (await invoke('models.validate', input)).validation
}
