import { readFileSync } from 'node:fs'
import { parse } from 'csv-parse/sync'
import { describe, expect, test } from 'vitest'
import { extractFeatures } from '../../main/engine/features/extract'
import { featureSettings } from '../../main/engine/features/settings'
import { families } from '../../main/engine/features/table'
import { readVolume } from '../../main/formats/image'
import { noReferenceData, referencePath } from '../support/reference-data'

const read = (name) => readFileSync(referencePath('ibsi1', name), 'utf8')
const references = () =>
  parse(read('reference_values.csv'), { columns: true }).filter(({ ibsi_code }) => ibsi_code)

const rule = ({ method, bins, bin_width }) =>
  method === 'fixed_bin_number' ? { bins } : { width: bin_width }

function settingsOf({ approach, interpolation, resegmentation, ...config }) {
  const dimensions = ['2D', '2.5D', '3D'].filter((each) =>
    approach.includes(each === '3D' ? '3D' : '2D'),
  )
  return featureSettings.parse({
    resample: interpolation
      ? {
          spacingMm: interpolation.spacing_mm,
          interpolator: interpolation.image_method === 'linear' ? 'linear' : 'cubic',
          round: interpolation.round_intensities,
        }
      : undefined,
    resegment: {
      range: resegmentation.range ?? undefined,
      sigma: resegmentation.outlier_sigma ?? undefined,
    },
    discretise: config.discretisation ? rule(config.discretisation) : { width: 1 },
    families: [
      { use: 'morphology', features: 'all' },
      { use: 'localIntensity' },
      { use: 'statistics' },
      { use: 'histogram' },
      {
        use: 'ivh',
        steps: config.ivh_discretisation ? rule(config.ivh_discretisation) : 'whole-numbers',
      },
      ...dimensions.flatMap((dimensions) => [
        ...['glcm', 'glrlm'].flatMap((use) =>
          ['averaged', 'merged'].map((directions) => ({ use, dimensions, directions })),
        ),
        ...['glszm', 'gldzm', 'ngtdm', 'ngldm'].map((use) => ({ use, dimensions })),
      ]),
    ],
  })
}

describe.skipIf(noReferenceData)('IBSI 1', () => {
  test.each(Object.entries({ digital: 482, A: 346, B: 346, C: 210, D: 210, E: 210 }))(
    'configuration %s has all %i values within tolerance',
    async (name, count) => {
      const config = JSON.parse(read('configs.json'))[name]
      const image = await readVolume(referencePath('ibsi1', config.image))
      const { voxels } = await readVolume(referencePath('ibsi1', config.mask))
      const mask = { grid: image.grid, voxels: new Uint8Array(voxels) }
      const { names, values } = extractFeatures({ image, mask }, settingsOf(config))
      const rows = references().filter((row) => row.config === name && row.value !== '')
      const misses = rows.flatMap(({ tag, value, tolerance }) => {
        const ours = values[names.indexOf(`original_${tag}`)]
        // The references have three digits; the slack only absorbs their decimal representation.
        const slack = 1e-12 * Math.abs(value)
        const within = Math.abs(Number(ours?.toPrecision(3)) - value) <= Number(tolerance) + slack
        return within ? [] : `${tag}: ${ours}, not ${value} ± ${tolerance}`
      })
      expect(misses).toEqual([])
      expect(rows).toHaveLength(count)
    },
  )

  test("the tables hold IBSI's features, each under its own code", () => {
    const ours = families.flatMap(({ tag, features }) =>
      features.flatMap(({ id, ibsi }) => (ibsi ? `${tag}_${id} ${ibsi}` : [])),
    )
    expect(new Set(ours)).toEqual(new Set(references().map((r) => `${r.base_tag} ${r.ibsi_code}`)))
  })
})
