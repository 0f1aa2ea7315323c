import { describe, expect, test } from 'vitest'
import { emptyWorkspace } from '../support/cohort'
import { noReferenceData, referencePath } from '../support/reference-data'

/** Imports a public table twice, and gives what the first import said and what the cohort then holds. */
async function imported(name, settings = {}, workspace?) {
  const { invoke, clinical } = workspace ?? (await emptyWorkspace())
  const request = { path: referencePath('tables', name), ...settings }
  const { preview, changes } = await invoke('tables.import', request)
  expect(Object.values((await invoke('tables.import', request)).changes).filter(Boolean)).toEqual(
    [],
  )
  const patients = Object.values(await clinical())
  const count = (passes) => patients.filter(passes).length
  return {
    preview,
    changes,
    patients,
    count,
    features: preview.columns.filter(({ use }) => use === 'feature').length,
  }
}

describe.skipIf(noReferenceData)(
  'public tables import with their published counts',
  { timeout: 60_000 },
  () => {
    test('BraTS 2020, with one patient alive', async () => {
      const { patients } = await imported('brats2020/survival_info.csv')
      expect(patients).toHaveLength(236)
      expect(patients.map(({ overall }) => overall).filter(({ event }) => !event)).toEqual([
        { days: 361, event: false },
      ])
    })

    test('BraTS 2018, and the names across years', async () => {
      const survival = await imported('brats2018/survival_data.csv', {
        endpoints: [{ unit: 'days', allEvents: true }],
      })
      expect(survival.count(({ overall }) => overall.event)).toBe(163)
      expect(
        (await imported('brats2020/name_mapping.csv', { id: 'BraTS_2020_subject_ID' })).patients,
      ).toHaveLength(369)
    })

    test('UCSF-PDGM and its PyRadiomics features', async () => {
      const workspace = await emptyWorkspace()
      const { count, preview } = await imported(
        'ucsf_pdgm/UCSF-PDGM-metadata_v2.csv',
        { endpoints: [{ unit: 'days' }] },
        workspace,
      )
      expect(
        [2, 3, 4].map((grade) => count((patient) => patient['WHO CNS Grade'] === grade)),
      ).toEqual([56, 43, 402])
      expect(preview.endpoints[0]).toMatchObject({
        coding: [
          { meaning: 'censored', count: 250 },
          { meaning: 'event', count: 251 },
        ],
        dropped: 1,
      })
      expect(
        await imported('ucsf_pdgm/radiomic_features_T1gad_bias.csv', {}, workspace),
      ).toMatchObject({ features: 100, changes: { featureRows: 501 } })
      expect(
        (await imported('ucsf_pdgm/UCSF-PDGM-metadata_glossary.csv', { id: 'Term' })).preview
          .columns,
      ).toHaveLength(3)
    })

    test('UPENN-GBM, grouped by patient, and its CaPTk features', async () => {
      const workspace = await emptyWorkspace()
      const endpoints = [{ censoredValues: ['Deceased - uncertain date of death'] }]
      const { preview, changes } = await imported(
        'upenn_gbm/UPENN-GBM_clinical_info_v2.1.csv',
        { examSeparator: '_', endpoints },
        workspace,
      )
      expect(changes.exams).toBe(671)
      const exams = (await workspace.invoke('cohorts.listing', {})).rows.flatMap((row) => row.exams)
      expect(
        ['11', '21'].map((visit) => exams.filter(({ name }) => name === visit).length),
      ).toEqual([611, 60])
      expect(preview.endpoints[0]).toMatchObject({
        // Of 630 patients. The table's 671 rows count those with two exams twice.
        events: 603,
        censored: 27,
        dropped: 0,
        coding: { length: 4 },
      })
      for (const [name, featureRows] of [
        ['T1GD_ET', 604],
        ['FLAIR_ED', 611],
        ['DSC_ap-rCBV_ET', 467],
      ]) {
        const table = `upenn_gbm/Radiomic_Features_CaPTk_automaticsegm_${name}.csv`
        expect(await imported(table, { examSeparator: '_' }, workspace)).toMatchObject({
          features: 144,
          changes: { featureRows, exams: 0 },
        })
      }
    })

    test('TCGA, in months', async () => {
      const gbm = await imported('tcga/gbm_tcga_clinical_data.tsv')
      expect(gbm.preview).toMatchObject({ rowCount: 604, join: { repeated: { length: 13 } } })
      expect(
        gbm.patients.find((patient) => patient['Sample ID'] === 'TCGA-02-0003-01').overall,
      ).toEqual({ days: expect.closeTo(144, 0), event: true })
      const lgg = await imported('tcga/lgg_tcga_clinical_data.tsv')
      expect(lgg.patients).toHaveLength(196)
      expect(lgg.preview.endpoints[0].coding).toMatchObject([
        { value: '0:LIVING', meaning: 'censored' },
        { value: '1:DECEASED', meaning: 'event' },
      ])
    })
  },
)
