import { readdirSync, readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { parse } from 'yaml'
import { studySettings } from '../../../main/contract/study'
import { featureNames } from '../../../main/engine/features/plan'
import { featureSettings } from '../../../main/engine/features/settings'
import { families } from '../../../main/engine/features/table'
import { glcm } from '../../../main/engine/features/texture/glcm'
import { filters } from '../../../main/engine/filters/table'
import {
  featureNamer,
  matchesSearch,
  withFeatureNames,
} from '../../../main/engine/naming/feature-names'
import { responseTitle } from '../../../main/engine/naming/radiomic-id'
import { featureColumnsOf } from '../../../main/engine/study/columns'
import { schemaOf, variantsOf } from '../../../renderer/components/schema-form/schema'

function protocolOf(template: string) {
  const study = studySettings.parse(parse(readFileSync(`resources/templates/${template}`, 'utf8')))
  return study.sequences.length > 0 ? study : { ...study, sequences: ['t1ce'] }
}

/** Every id has a name of its own, without help from its id in brackets. */
function expectOwnNames(ids: readonly string[], nameOf = featureNamer(ids)) {
  expect(ids.map(nameOf).filter((name) => /[_[]/.test(name))).toEqual([])
  expect(new Set(ids.map(nameOf)).size).toBe(ids.length)
}

describe('readable names of features', () => {
  test.each([
    ['t1ce_et_original_cm_joint_entr_3D_avg', 'T1ce, enhancing: GLCM joint entropy'],
    ['whole_tumour_original_morph_moran_i', "Whole tumour: Moran's I"],
    [
      'original_rlm_glnu_norm_2_5D_comb',
      'GLRLM normalised grey level non-uniformity (2.5D, directions merged)',
    ],
    ['2d_t2_original_cm_contrast_2D_d2_a45', '2D, T2: GLCM contrast (2D, distance 2, 45°)'],
    ['flair_log-1p5mm-3D-z_stat_p2_5', 'FLAIR, LoG 1.5 mm z-scored: intensity percentile 2.5'],
    ['original_ih_mean_fbs0_5', 'Histogram mean (bin width 0.5)'],
    [
      'list2_rim_local-sd-5-3D_stat_mean',
      'Rim, local SD over 5 voxels 3D: intensity mean, change from baseline',
    ],
    ['original_shape_Sphericity', 'Sphericity'],
    ['original_firstorder_10Percentile', 'Intensity percentile 10'],
    ['wavelet-LLH_glszm_ZoneEntropy', 'Wavelet LLH: GLSZM zone size entropy'],
    ['T1_log.sigma.2.0.mm.3D_glcm_Idm', 'T1, LoG 2 mm: GLCM inverse difference moment'],
  ])('%s is "%s"', (id, name) => {
    expect(featureNamer()(id)).toBe(name)
  })

  test("a user's own column keeps its name", () => {
    const own = [
      'Age at MRI',
      'dose>=5',
      'my_stat_mean',
      'original_stat_unknown',
      'a=b',
      '__proto__',
    ]
    expect(own.map(featureNamer(own))).toEqual(own)
  })

  test('a level is named after its variable', () => {
    expect(featureNamer(['IDH'])('IDH=mutant')).toBe('IDH: mutant')
  })

  test('features that would read alike are told apart, listed or not', () => {
    const ids = ['original_cm_contrast_3D_avg', 'original_glcm_Contrast', 'GLCM contrast']
    expect(ids.map(featureNamer(ids))).toEqual([
      'GLCM contrast [original_cm_contrast_3D_avg]',
      'GLCM contrast [original_glcm_Contrast]',
      'GLCM contrast',
    ])
    expect(new Set(ids.map(featureNamer())).size).toBe(3)
  })

  test.each(['ibsi', 'pyradiomics'])(
    'every feature of every family, in %s spelling',
    (convention) => {
      const all = families.map(({ id }) => ({ use: id, features: 'all' }))
      expectOwnNames(featureNames(featureSettings.parse({ convention, families: all })))
    },
  )

  test('every response of every filter', () => {
    for (const filter of filters) {
      const responses = filter.names(filter.params.parse({}))
      const titles = responses.map(responseTitle)
      expect(titles, filter.id).not.toContain(undefined)
      expect(new Set(titles).size, filter.id).toBe(responses.length)
    }
  })

  test.each(readdirSync('resources/templates'))('every column of %s', (template) => {
    const protocol = protocolOf(template)
    const ids = featureColumnsOf(protocol).map(({ name }) => name)
    expectOwnNames(ids, featureNamer(ids, protocol))
  })

  test('a renamed column is named from what was measured', () => {
    expect(featureNamer([], protocolOf('gbm-survival.yaml'))('mr7-entropy-inner-vs-outer')).toMatch(
      /inner vs outer, Gaussian filter MR7: intensity entropy$/,
    )
  })

  test('a sentence gets names for its ids, and keeps all else', () => {
    const sentence = 'In "my_table.csv", "original_glcm_Idm" beat age and original_shape_Flatness.'
    expect(withFeatureNames(sentence, featureNamer())).toBe(
      'In "my_table.csv", "GLCM inverse difference moment" beat age and Flatness.',
    )
  })

  test("a family's picker gets the names of its features", () => {
    const { items } = variantsOf(schemaOf(glcm.params).properties.features).find(
      ({ items }) => items,
    )
    expect(items.enum.map((id) => items.labels[id])).toContain('Joint entropy')
  })

  test('a search finds the name and the id', () => {
    const id = 't1ce_et_original_cm_joint_entr_3D_avg'
    const finds = (search: string) => matchesSearch(search, { id, name: featureNamer()(id) })
    expect(['entropy GLCM', 'cm_joint', 'T1ce, enhancing:', 'flair'].map(finds)).toEqual([
      true,
      true,
      true,
      false,
    ])
  })
})
