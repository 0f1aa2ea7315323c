// Writes a model of synthetic scans for a new version of the format:
//   npx tsx test/unit/models/make-fixture.ts test/unit/models/version-N.gyrus
// The file of a released version is never made again: every later release must open it as it is.
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { serve } from '../../../main/jobs/serve'
import { startServices } from '../../../main/services'
import { csvOf, scanStudy, syntheticScans } from '../../support/synthetic-scans'

const steps = [{ use: 'combat' }, { use: 'pca', components: 2 }]
const study = {
  ...scanStudy,
  covariates: ['age', 'sex'],
  site: 'site',
  analysis: {
    ...scanStudy.analysis,
    models: [
      { steps, learner: { use: 'logistic', l1Ratio: 0, penalty: 0.5 } },
      { learner: { use: 'random-forest', trees: 3 } },
      { learner: { use: 'naive-bayes' } },
    ],
    combine: { models: 'vote' },
  },
}

const folder = mkdtempSync(join(tmpdir(), 'gyrus-'))
const { invoke, close } = startServices({
  spawnWorker: ({ onMessage }) => ({
    send: (request) => serve(request, onMessage),
    kill: () => {},
  }),
})
const rows = (await syntheticScans(folder, 24)).map((row, n) => ({
  ...row,
  sex: n % 3 ? 'M' : 'F',
  site: n < 12 ? 'North' : 'South',
}))
writeFileSync(join(folder, 'manifest.csv'), csvOf(rows))
await invoke('workspace.create', { path: join(folder, 'workspace') })
await invoke('cohorts.importManifest', { path: join(folder, 'manifest.csv') })
const { id } = await invoke('runs.start', { study })
await invoke('runs.export', { id, outPath: join(folder, 'results') })
copyFileSync(join(folder, 'results', 'model.gyrus'), process.argv[2])
await close()
rmSync(folder, { recursive: true })
