import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { noReferenceData, referencePath } from '../support/reference-data'
import { scratchFolder } from '../support/scratch'
import { testServices, trainedResults } from '../support/services'

describe.skipIf(noReferenceData)('with real clinical variables', () => {
  test("a ComBat model of UCSF keeps its worth in UPENN's other units", async () => {
    const services = testServices()
    const outPath = scratchFolder()
    await trainedResults(services, {
      path: referencePath('faults/tables/combat_ucsf.csv'),
      studyPath: referencePath('faults/tables/combat.yaml'),
      ...{ id: 'ID', target: 'idh', positive: ['mut'], site: 'site', covariates: ['age'] },
      ...{ volume: 'volume', exclude: ['os_days', 'event'], outPath },
    })
    const { validation } = await services.invoke('models.validate', {
      modelPath: join(outPath, 'model.gyrus'),
      inputPath: referencePath('faults/tables/combat_upenn.csv'),
      outPath: scratchFolder(),
    })
    expect(Math.abs(validation.headline.value - 0.9)).toBeLessThan(0.02)
  })

  test("UCSF's survival with IDH, MGMT and grade has finite estimates, and its Cox table", async () => {
    const services = testServices()
    const outPath = scratchFolder()
    const studyPath = join(scratchFolder(), 'study.yaml')
    writeFileSync(
      studyPath,
      'analysis: { validation: [{ use: k-fold, repeats: 1 }], horizonsDays: [900], importance: false }',
    )
    const tables = {
      joinPaths: [referencePath('tables/ucsf_pdgm/UCSF-PDGM-metadata_v2.csv')],
      id: 'ID',
    }
    const path = referencePath('tables/ucsf_pdgm/radiomic_features_T1gad_bias.csv')
    const { hazardRatios, cohort } = await trainedResults(services, {
      ...{ path, studyPath, outPath, ...tables },
      survival: { time: 'OS', event: '1-dead 0-alive' },
      covariates: ['Age at MRI', 'IDH', 'MGMT status', 'WHO CNS Grade'],
    })
    const [{ terms, patients }] = hazardRatios
    expect(patients).toBe(cohort.patients)
    for (const { hazardRatio } of terms) {
      expect(hazardRatio.low).toBeGreaterThan(0.001)
      expect(hazardRatio.high).toBeLessThan(1000)
    }
    const { table } = await services.invoke('models.predict', {
      modelPath: join(outPath, 'model.gyrus'),
      inputPath: path,
      details: true,
      ...tables,
    })
    const at = table.header.findIndex((name) => /^surviv.*900/i.test(name))
    expect(terms.find(({ name }) => name.startsWith('MGMT status: missing')).patients).toBe(80)
    expect(Math.max(...table.rows.map((row) => row[at]))).toBeLessThan(0.999)
  })
})
