import { describe, expect, test } from 'vitest'
import { extractFeatures } from '../../main/engine/features/extract'
import { readFeatureParams } from '../../main/formats/feature-params'
import { readCase } from '../../main/jobs/features/read-case'
import { brain1, glioma, readReference } from '../support/feature-references'
import { noReferenceData, referencePath } from '../support/reference-data'

async function relativeErrors(subject, paramsFile, referenceFile) {
  const params = await readFeatureParams(referencePath(paramsFile))
  const { names, values } = extractFeatures(await readCase(subject, params), params.settings)
  const reference = readReference(referenceFile)
  expect(names).toEqual([...reference.keys()])
  return names.map((name, n) => {
    const expected = reference.get(name)
    return { name, error: values[n] === expected ? 0 : Math.abs(values[n] / expected - 1) }
  })
}

const beyond = (errors, tolerance) => errors.filter(({ error }) => !(error <= tolerance))

describe.skipIf(noReferenceData)("PyRadiomics' output", () => {
  test.each(['default', 'force2d', 'mr_normalised'])('%s, within 1e-6', async (name) => {
    const errors = await relativeErrors(
      brain1,
      `pyradiomics/${name}.yaml`,
      `pyradiomics/brain1_${name}.csv`,
    )
    expect(beyond(errors, 1e-6)).toEqual([])
  })

  test.each([
    ['brain1', brain1, 'pyradiomics/filters.yaml', 'pyradiomics/brain1_filters.csv'],
    ['a glioma', glioma, 'bench/filters.yaml', 'bench/Brats18_2013_3_1_filters.csv'],
  ])('filters on %s', async (_, subject, paramsFile, referenceFile) => {
    const errors = await relativeErrors(subject, paramsFile, referenceFile)
    expect(beyond(errors, 1e-6)).toEqual([])
  })
})
