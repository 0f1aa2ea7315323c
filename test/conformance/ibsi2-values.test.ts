import { readFileSync } from 'node:fs'
import { parse } from 'csv-parse/sync'
import { beforeAll, describe, expect, test } from 'vitest'
import { extractFeatures } from '../../main/engine/features/extract'
import { featureSettings } from '../../main/engine/features/settings'
import { readVolume } from '../../main/formats/image'
import { noReferenceData, referencePath } from '../support/reference-data'
import { ibsiChoice } from './ibsi2-choices'

const read = (name) => readFileSync(referencePath('ibsi2', name), 'utf8')
const threeDigits = (value) => Number(value.toPrecision(3))

describe.skipIf(noReferenceData)('IBSI 2 feature values', () => {
  let phase, rows, image, mask

  beforeAll(async () => {
    phase = JSON.parse(read('phase2_filters.json'))
    rows = parse(read('phase2_reference_values.csv'), { columns: true }).filter(
      ({ value }) => value !== '',
    )
    image = await readVolume(referencePath('ibsi2', phase.image))
    const { voxels } = await readVolume(referencePath('ibsi2', phase.mask))
    mask = { grid: image.grid, voxels: new Uint8Array(voxels) }
  })

  test('there are 323', () => expect(rows).toHaveLength(323))

  test.for(['A', 'B'])('configuration %s is within tolerance', (name) => {
    const { interpolation, resegmentation_range: range } = phase.configs[name]
    const tests = phase.tests.filter(({ config }) => config === name)
    const settings = featureSettings.parse({
      resample: interpolation
        ? { spacingMm: interpolation.spacing_mm, interpolator: 'cubic', round: true }
        : undefined,
      resegment: { range },
      images: tests.map((filtered) => ({ filter: ibsiChoice(filtered) })),
      families: [{ use: 'statistics' }],
    })
    const { names, values } = extractFeatures({ image, mask }, settings)
    const each = names.length / tests.length
    for (const row of rows.filter((candidate) => candidate.test.endsWith(name))) {
      const first = each * tests.findIndex(({ id }) => id === row.test)
      const ours =
        values[names.findIndex((column, at) => at >= first && column.endsWith(`_${row.tag}`))]
      const error = threeDigits(Math.abs(threeDigits(ours) - Number(row.value)))
      expect
        .soft(error, `${row.test} ${row.tag}: ${ours} against ${row.value}`)
        .toBeLessThanOrEqual(Number(row.tolerance))
    }
  })
})
