import { describe, expect, it } from 'vitest'
import { noReferenceData, referencePath } from '../support/reference-data'
import { scratchFolder } from '../support/scratch'
import { testServices, trainedResults } from '../support/services'

const train = (outcome) =>
  trainedResults(testServices(), {
    path: referencePath('tables/ucsf_pdgm/radiomic_features_T1gad_bias.csv'),
    joinPaths: [referencePath('tables/ucsf_pdgm/UCSF-PDGM-metadata_v2.csv')],
    id: 'ID',
    covariates: ['Age at MRI'],
    outPath: scratchFolder(),
    ...outcome,
  })

const ageAlone = ({ baselines }) => baselines.find(({ name }) => name === 'clinical only').value

describe.skipIf(noReferenceData)('training with defaults on UCSF-PDGM', () => {
  it('predicts IDH mutation as well as scikit-learn, and better than age', async () => {
    const results = await train({ target: 'IDH', negative: ['wildtype'], positive: ['*'] })
    expect(results.cohort).toMatchObject({ features: 100, classPatients: [398, 103] })
    expect(results.headline.value).toBeGreaterThan(0.955)
    expect(Math.abs(ageAlone(results) - 0.9)).toBeLessThan(0.01)
    expect(results.verdict).toMatch(/^The features add/)
  })

  it('predicts survival no worse than age alone, and says that it is no better', async () => {
    const results = await train({ survival: { time: 'OS', event: '1-dead 0-alive' } })
    expect(results.headline.value).toBeGreaterThan(ageAlone(results) - 0.005)
    expect(Math.abs(ageAlone(results) - 0.703)).toBeLessThan(0.005)
    expect(results.verdict).toMatch(
      /^There is no evidence that the features add to what is known from Age/,
    )
  })
})
