import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { guardRows } from '../../main/engine/cohort/guard'
import { findPeople } from '../../main/engine/cohort/people'
import { readTable } from '../../main/formats/table'
import { rowNamesOf } from '../../main/formats/table/ids'
import { evidenceIn } from '../../main/formats/table/people'
import { gyrus } from '../support/cli'
import { refusal } from '../support/messages'
import { noReferenceData, referencePath } from '../support/reference-data'
import { remembering, routes, validated } from '../support/routes'
import { scratchFolder } from '../support/scratch'

const fault = (name) => referencePath(`faults/tables/${name}.csv`)
const linear = { ...remembering, models: [{ learner: { use: 'logistic' } }] }
const twins = { clinicalPath: fault('twins_clinical'), target: 'grade' }

describe.skipIf(noReferenceData)('who is who', () => {
  describe.each(Object.entries(routes))('by %s', (_, route) => {
    test.each([
      ['visits_pre_post', { id: 'ID', target: 'y' }, 60, 300],
      ['visits_brats_ids', { id: 'ID', target: 'y' }, 60, 300],
      ['visits_participant_id', { id: 'scan', target: 'grade' }, 40, 60],
      ['visits_participant_id', { target: 'grade' }, 40, 60],
      ['twins_features', twins, 40, 60],
      ['numeric_id', { target: 'y' }, 60, 10],
      ['follow_up_columns', { target: 'grade' }, 80, 10],
    ])('%s is noise', async (name, options, patients, features) => {
      const { results, folder, text } = await route({ path: fault(name), ...options })
      expect(results.cohort).toMatchObject({ patients, features })
      expect(results.headline.low).toBeLessThan(0.5)
      const written = readdirSync(folder).filter((file) => file.includes('.'))
      expect(written.map(text).join()).not.toContain('4410683')
    })

    test('a covariate that copies the outcome is refused', async () => {
      const options = { path: fault('twins_features'), ...twins, covariates: ['hgg'] }
      expect(await refusal(route(options))).toMatch(/"hgg" is a copy of the outcome/)
    })

    test('a no-break space makes no other value', async () => {
      const sides = { negative: ['low grade'], positive: ['high grade'] }
      const { results } = await route({
        path: fault('outcome_no_break_space'),
        target: 'grade',
        ...sides,
      })
      expect(results.cohort.classPatients).toEqual([12, 12])
    })

    test('validation asks about values that are in no class', async () => {
      const { folder, results } = await route({
        path: fault('outcome_clean'),
        target: 'IDH',
        analysis: linear,
      })
      expect(results.cohort.classes).toEqual(['wildtype', 'mutant'])
      const validate = (options) =>
        validated(join(folder, 'model.gyrus'), fault('outcome_nos_and_typos'), options)
      expect(await refusal(validate({}))).toMatch(
        /in no class: not tested \(2\), NOS \(8\), pending \(2\), mutnat \(2\)\./,
      )
      expect(await refusal(validate({ negative: ['wildtype'] }))).toMatch(
        /no class: not tested \(2\), NOS \(8\), pending \(2\), mutnat \(2\)\./,
      )
      const answered = await validate({ positive: ['mutant', 'mutnat'], negative: ['wildtype'] })
      expect(answered.cohort.classes.map(({ patients }) => patients)).toEqual([20, 22])
    })

    test('validation leaves out the rows that were trained on, and groups visits', async () => {
      const { folder, text } = await route({
        path: fault('overlap_train'),
        target: 'y',
        analysis: linear,
      })
      const modelPath = join(folder, 'model.gyrus')
      expect(text('model.gyrus')).not.toMatch(/\bP\d+\b/)
      expect((await validated(modelPath, fault('overlap_grown'))).cohort).toMatchObject({
        patients: 20,
        leftOut: [{ reason: 'Among the training patients', samples: 80 }],
      })
      for (const name of ['visits_pre_post', 'visits_brats_ids'])
        expect((await validated(modelPath, fault(name))).cohort.patients).toBe(60)
    })
  })

  test.each([
    [
      [fault('outcome_nos_and_typos'), '--target', 'IDH', '--positive', 'mutant'],
      /NOS \(8\).*--leave-out/,
    ],
    [
      [
        referencePath('tables/upenn_gbm/Radiomic_Features_CaPTk_automaticsegm_FLAIR_ED.csv'),
        ...['--join', referencePath('tables/upenn_gbm/UPENN-GBM_clinical_info_v2.1.csv')],
        ...['--target', 'IDH1', '--positive', 'Mutated'],
      ],
      /Wildtype \(\d+\), NOS\/NEC \(\d+\)/,
    ],
  ])('the command line asks what the other values are (%#)', (options, question) => {
    const { status, stderr } = gyrus('train', ...options, '--out', scratchFolder())
    expect([status, stderr]).toEqual([2, expect.stringMatching(question)])
  })

  test.each([
    ['ucsf_pdgm/radiomic_features_T1gad_bias.csv', 501],
    ['ucsf_pdgm/UCSF-PDGM-metadata_v2.csv', 501],
    ['upenn_gbm/Radiomic_Features_CaPTk_automaticsegm_T1GD_ET.csv', 604],
    ['upenn_gbm/Radiomic_Features_CaPTk_automaticsegm_FLAIR_ED.csv', 611],
    ['upenn_gbm/Radiomic_Features_CaPTk_automaticsegm_DSC_ap-rCBV_ET.csv', 467],
    // The counts of different ids before "_", and of different values of "Patient ID".
    ['upenn_gbm/UPENN-GBM_clinical_info_v2.1.csv', 630],
    ['tcga/gbm_tcga_clinical_data.tsv', 591],
    ['tcga/lgg_tcga_clinical_data.tsv', 196],
    ['brats2018/survival_data.csv', 163],
    ['brats2020/survival_info.csv', 236],
    ['brats2020/name_mapping.csv', 369],
  ])('%s holds %i people', async (name, count) => {
    const table = await readTable(referencePath(`tables/${name}`))
    const ids = rowNamesOf(table)
    const evidence = evidenceIn(
      ids.texts,
      table.columns.filter((column) => column !== ids),
    )
    const { people, question } = findPeople(evidence)
    const guarded = guardRows({ names: ids.texts, people, columns: evidence.features })
    expect([question, new Set(guarded.people).size]).toEqual([null, count])
    if (/adiomic/.test(name)) expect([100, 144]).toContain(evidence.features.length)
  })
})
