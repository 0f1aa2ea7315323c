import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { noReferenceData, referencePath } from '../support/reference-data'
import { scratchFolder } from '../support/scratch'
import { testServices, trainedResults } from '../support/services'

const fault = (name) => referencePath('faults/tables', name)

async function train(name, options) {
  const outPath = scratchFolder()
  const results = await trainedResults(testServices(), {
    path: fault(`${name}.csv`),
    outPath,
    ...options,
  })
  return { ...results, report: readFileSync(join(outPath, 'report.html'), 'utf8') }
}

describe.skipIf(noReferenceData)('synthetic tables on which the verdict was once false', () => {
  const grade = { id: 'patient', target: 'grade' }

  it('age and volume together leave nothing for noise to add', async () => {
    const { addedValue, reference, baselines } = await train('age_and_volume', {
      ...grade,
      covariates: ['age'],
    })
    expect(addedValue).toBe('unproven')
    expect(baselines.map(({ name }) => name)).toEqual([
      'no information',
      'clinical only',
      'volume only',
    ])
    expect(reference.alone.value).toBeGreaterThan(
      Math.max(...baselines.map(({ value }) => value)) + 0.05,
    )
  })

  it("a site's offset is chance within each site", async () => {
    const { addedValue, verdict, validations, report } = await train('site_offset', {
      ...grade,
      site: 'site',
    })
    const { within, each } = validations[0].sites
    expect(addedValue).toBe('unproven')
    expect(verdict).not.toContain('better than chance')
    expect(each).toHaveLength(2)
    for (const { low, high } of [within, ...each.map((site) => site.discrimination)])
      expect([low < 0.5, high > 0.5]).toEqual([true, true])
    expect(report).toContain('The model within each site')
  })

  it('the permutation test does not credit noise with what age knows', async () => {
    const options = { ...grade, covariates: ['age'], studyPath: fault('age_and_noise.yaml') }
    const { permutationTest, reference } = await train('age_and_noise', options)
    expect(permutationTest.p).toBeGreaterThan(0.05)
    for (const score of permutationTest.permuted)
      expect(score).toBeCloseTo(reference.alone.value, 0.7)
  })

  it('a site with one class is named, with its errors', async () => {
    const options = { id: 'ID', target: 'y', site: 'site', studyPath: fault('one_class_site.yaml') }
    const { verdict, validations, report } = await train('one_class_site', options)
    expect(validations[0].sites.each[2]).toMatchObject({
      name: 'C',
      patients: 30,
      discrimination: null,
      errors: 30,
    })
    expect(verdict).toMatch(
      /from 160 of the 190 patients.* Site C .* 30 of its 30 patients were classified wrongly/,
    )
    expect(report).toContain('30 of 30 wrong')
  })
})

it.skipIf(noReferenceData).each([1, 2, 3])(
  "UPENN-GBM's post-contrast T1 features do not add to five covariates in survival, with seed %d",
  async (seed) => {
    const outPath = scratchFolder()
    const studyPath = join(scratchFolder(), 'study.yaml')
    writeFileSync(studyPath, 'analysis: { importance: false, resamples: 200, horizonsDays: [365] }')
    const { addedValue, reference } = await trainedResults(testServices(), {
      path: referencePath('tables/upenn_gbm/Radiomic_Features_CaPTk_automaticsegm_T1GD_ET.csv'),
      joinPaths: [referencePath('tables/upenn_gbm/UPENN-GBM_clinical_info_v2.1.csv')],
      joinId: 'ID',
      id: 'SubjectID',
      covariates: ['Age_at_scan_years', 'Gender', 'IDH1', 'MGMT', 'GTR_over90percent'],
      survival: {
        time: 'Survival_from_surgery_days_UPDATED',
        event: 'Survival_Status',
        censoredTime: 'Survival_Censor',
        censoredValues: ['Deceased - uncertain date of death'],
      },
      ...{ studyPath, seed, outPath },
    })
    expect(reference.variables).toHaveLength(6)
    expect(addedValue).not.toBe('adds')
  },
)
