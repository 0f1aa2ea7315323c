import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { referenceRows } from '../support/learning'
import { modelBench } from '../support/models'
import { noReferenceData, referencePath } from '../support/reference-data'

const study = {
  outcome: { use: 'survival' },
  covariates: ['age'],
  sequences: ['flair'],
  labels: 'brats',
  regions: [{ name: 'core', use: 'labels', labels: ['necrosis', 'enhancing'] }],
  preprocessing: { standardisation: 'nyul' },
  features: { discretise: { bins: 16 }, families: [{ use: 'statistics' }, { use: 'glcm' }] },
  analysis: {
    models: [{ learner: { use: 'coxnet', l1Ratio: 0, penalty: 1 } }],
    validation: [{ use: 'k-fold', folds: 2, repeats: 2 }],
    importance: false,
  },
}

describe.skipIf(noReferenceData)('a model of half the glioma cohort', () => {
  test("predicts the other half's images in a new workspace as in its own", async () => {
    const rows = referenceRows('glioma/manifest.csv').map(
      ({ patient, flair, mask, age, survival_days, event }) => ({
        ...{ patient, age, survival_days, event },
        flair: referencePath('glioma', flair),
        mask: referencePath('glioma', mask),
      }),
    )
    const [training, others] = [0, 1].map((side) => rows.filter((_, n) => n % 2 === side))

    const home = modelBench()
    await home.invoke('workspace.create', { path: join(home.folder, 'workspace') })
    await home.invoke('cohorts.importManifest', { path: home.file(training), cohort: 'training' })
    await home.invoke('cohorts.importManifest', { path: home.file(others), cohort: 'others' })
    await home.invoke('runs.start', { study, cohort: 'training' })
    const [{ id: modelId }] = await home.invoke('models.list', {})
    const expected = await home.invoke('models.predict', { modelId, cohort: 'others' })
    const modelPath = home.fresh('.gyrus')
    await home.invoke('models.export', { modelId, outPath: modelPath })

    const { table } = await modelBench().predict(modelPath, others.toReversed())
    const risks = (own) => new Map(own.rows)
    expect(risks(table)).toEqual(risks(expected.table))
    expect(table.rows.map(([id]) => id)).toEqual(others.map(({ patient }) => patient).reverse())
    expect(new Set(table.rows.map(([, risk]) => risk)).size).toBe(12)
  })
})
