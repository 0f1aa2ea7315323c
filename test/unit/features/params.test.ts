import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { featureNames } from '../../../main/engine/features/plan'
import { readFeatureParams } from '../../../main/formats/feature-params'
import { scratchFolder } from '../../support/scratch'

function read(text, name = 'params.yaml') {
  const path = join(scratchFolder(), name)
  writeFileSync(path, text)
  return readFeatureParams(path)
}

const namesOf = async (text, name) => featureNames((await read(text, name)).settings)

describe('a PyRadiomics file', () => {
  test('may leave settings empty, as its examples do, and may be JSON', async () => {
    const yaml =
      'setting:\n  binWidth: 25\n  resampledPixelSpacing:\n  weightingNorm:\nimageType:\n  Original:\n'
    expect(await namesOf(yaml)).toHaveLength(107)
    expect(await read('\uFEFF{"setting": {"binWidth": 25.0}}', 'params.json')).toEqual(
      await read(yaml),
    )
  })

  test('keeps its order of features, and spells each sigma as it was written', async () => {
    const text =
      'imageType: {LoG: {sigma: [1, 2.0, 0.5]}}\nfeatureClass: {firstorder: [Mean, Energy], shape: [Sphericity]}'
    expect(await namesOf(text)).toEqual([
      'original_shape_Sphericity',
      ...['1', '2-0', '0-5'].flatMap((sigma) =>
        ['Mean', 'Energy'].map((name) => `log-sigma-${sigma}-mm-3D_firstorder_${name}`),
      ),
    ])
  })

  test('does not resample when its interpolator is empty', async () => {
    const { settings, notes } = await read(
      'setting:\n  interpolator:\n  resampledPixelSpacing: [2, 2, 2]',
    )
    expect(settings.resample).toBeUndefined()
    expect(notes[0]).toContain('not resampled')
  })

  test('is told what has no effect', async () => {
    const { notes } = await read(
      'setting: {additionalInfo: true, geometryTolerance: 0.1, correctMask: true}',
    )
    expect(notes.map((note) => note.split(':')[0])).toEqual(['additionalInfo'])
  })
})

test.each([
  ['setting: {binwidth: 25}', 'binwidth'],
  ['setting: {binWidth: -1}', 'binWidth'],
  ['setting: {lbp3DLevels: 2}', 'lbp3DLevels'],
  ['setting: {interpolator: sitkLanczosWindowedSinc}', 'sitkLanczosWindowedSinc'],
  ['setting: {}\nsettings: {}', 'settings'],
  ['imageType: {LBP3D: {}}', 'LBP3D'],
  ['imageType: {Original: {normalize: true}}', 'normalize'],
  ['imageType: {LoG: {}}', 'sigma'],
  ['imageType: {Wavelet: {wavelet: nonesuch}}', 'wavelet'],
  ['featureClass: {glcmm: }', 'glcmm'],
  ['featureClass: {glcm: [Homogeneity1]}', 'Homogeneity1'],
  ['voxelSetting: {kernelradius: 2}', 'kernelradius'],
  ['discretize: {bins: 8}', 'discretize'],
  ['discretise: {bins: 8, width: 2}', 'either'],
  ['families: [{use: glcm, features: [contrst]}]', 'contrast'],
  ['families: [{use: glcm}, {use: glcm}]', 'twice'],
  ['', 'no settings'],
  ['setting: [', 'YAML'],
])('%j is refused, naming %s and the file', async (text, named) => {
  const refusal = read(text)
  await expect(refusal).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringContaining(named),
  })
  await expect(refusal).rejects.toThrow('params.yaml')
})

test("a study's features section is read alone or within the study", async () => {
  const alone = await read('discretise: {bins: 8}')
  const within = await read('seed: 1\nfeatures:\n  discretise: {bins: 8}')
  expect(within.settings).toEqual(alone.settings)
  expect(within.notes[0]).toContain('not seed')
})
