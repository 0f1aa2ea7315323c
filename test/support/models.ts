import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { trainingTable } from '../../main/contract/training-table'
import { Random } from '../../main/engine/statistics/random'
import { planAnalysis } from '../../main/engine/validation/plan'
import { analysisSettings } from '../../main/engine/validation/settings'
import { planTraining } from '../../main/jobs/analysis/read-table'
import { packageModel } from '../../main/jobs/models/package'
import { scratchFolder } from './scratch'
import { testServices } from './services'
import { analyseHere } from './synthetic-cohort'
import { csvOf } from './synthetic-scans'

/** Synthetic patients at two sites, whose class and survival follow f0, f1, age and sex. */
export function syntheticRows(count = 60, seed = 1) {
  const random = new Random(`rows ${seed}`)
  return Array.from({ length: count }, (_, n) => {
    const [f0, f1, f2, age, noise] = Array.from({ length: 5 }, () => random.normal())
    const sex = random.uniform() < 0.4 ? 'F' : 'M'
    const latent = f0 - f1 + age / 2 + Number(sex === 'F') - 0.4 + noise
    return {
      id: `CANARY${seed}x${n}`,
      ...{ f0: 5 + f0, f1: 100 * f1, f2: Math.exp(f2), age: 60 + 10 * age, sex },
      site: n % 2 ? 'North' : 'South',
      grade: latent > 0 ? 'high' : 'benign',
      days: 400 * Math.exp(-latent / 2),
      died: Number(random.uniform() < 0.75),
    }
  })
}

export const survivalTable = { target: undefined, survival: { time: 'days', event: 'died' } }

/** Services, and a quick way from rows to a model file that skips the report. */
export function modelBench() {
  const folder = scratchFolder()
  const { invoke, tasks } = testServices(1)
  let count = 0
  const fresh = (extension = '') => join(folder, `${++count}${extension}`)
  const file = (contents, extension = '.csv') => {
    const path = fresh(extension)
    writeFileSync(path, Array.isArray(contents) ? csvOf(contents) : contents)
    return path
  }
  async function train(rows, analysis = {}, options = {}, includeTrainingRows = false) {
    const table = trainingTable.parse({
      path: file(rows),
      id: 'id',
      target: 'grade',
      features: ['f*'],
      covariates: ['age', 'sex'],
      ...options,
    })
    const { data } = await planTraining(table, analysisSettings.parse({}), 1)
    const modelPath = fresh('.gyrus')
    const analysed = analyseHere(data, {
      models: [{ learner: { use: table.target ? 'lda' : 'cox' } }],
      validation: [{ use: 'k-fold', folds: 2, repeats: 1 }],
      inner: { folds: 2 },
      ...analysis,
    })
    const { settings, seed } = analysed.results
    const origin = { source: { table, includeTrainingRows }, endpoints: [] }
    const plan = planAnalysis(data, settings, seed).whole
    const { written } = await packageModel(plan, analysed, origin, modelPath)
    return { modelPath, written, data, ...analysed, text: readFileSync(modelPath, 'utf8') }
  }
  const predict = (modelPath, input, options = {}) =>
    invoke('models.predict', { modelPath, inputPath: file(input), ...options })
  const validate = (modelPath, input, options = {}) =>
    invoke('models.validate', { modelPath, inputPath: file(input), outPath: fresh(), ...options })
  return { folder, invoke, tasks, fresh, file, train, predict, validate }
}
