import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { resampleNearest } from '../../../main/engine/image/nearest'
import { permuteGrid } from '../../../main/engine/image/orient'
import { identityDirection } from '../../../main/engine/image/volume'
import { featureColumnsOf, measuredColumns } from '../../../main/engine/study/columns'
import { measureExam } from '../../../main/engine/study/measure-exam'
import { protocolSettings } from '../../../main/engine/study/protocol'
import { featureColumnsFrom, rowOrigins } from '../../../main/engine/study/tabulate'

const grid = {
  size: [20, 10, 7],
  spacingMm: [1, 1, 2],
  originMm: [-9.5, 0, 0],
  direction: identityDirection,
}

function fill(Type, valueAt) {
  const voxels = Type.from({ length: 1400 }, (_, at) =>
    valueAt(at % 20, Math.floor(at / 20) % 10, Math.floor(at / 200)),
  )
  return { grid, voxels }
}

// Label 1 is 4 x 4 voxels in slices 1 to 5, and 6 x 4 in slice 3. Label 2 is 2 x 2 in slice 5.
const labelAt = (x, y, z) => {
  if (x >= 12 && x < (z === 3 ? 18 : 16) && y >= 2 && y < 6 && z >= 1 && z <= 5) return 1
  return x >= 12 && x < 14 && y >= 7 && y < 9 && z === 5 ? 2 : 0
}
const labels = [1, 2].map((value) => ({ value, name: `label ${value}`, layer: 0 }))
const anatomy = {
  segmentation: { grid, layers: [fill(Uint8Array, labelAt).voxels], labels },
  brain: fill(Uint8Array, () => 1),
  midline: { normal: [1, 0, 0], offsetMm: 0, tumourSide: 'left' },
}
const mean = { families: [{ use: 'statistics', features: ['mean'] }] }
const twoSides = [
  { name: 'tumour', use: 'labels' },
  { name: 'normal', use: 'mirror', of: 'tumour' },
]

async function measured(settings, scans, sampling = {}, on = anatomy) {
  const protocol = protocolSettings.parse({
    sequences: Object.keys(scans),
    features: mean,
    ...settings,
  })
  const images = {
    anatomy: on,
    readScan: async (name) => scans[name] ?? null,
    baselineFrames: null,
  }
  const exam = await measureExam(protocol, images, { labels: null, marginMm: 0, ...sampling })
  const records = [{ exam, baseline: null }]
  const columns = featureColumnsFrom(protocol, rowOrigins(records), records)
  return {
    protocol,
    exam,
    table: Object.fromEntries(columns.map(({ name, values }) => [name, [...values]])),
  }
}

describe('slices', () => {
  const bySlice = fill(Float32Array, (_x, _y, z) => 10 * z)
  const valueOf = async (params) =>
    (await measured({ measurements: [{ use: 'slices', ...params }] }, { t1: bySlice })).table
      .t1_tumour_original_stat_mean[0]

  test('take the slice with most tumour, and neighbours a gap away', async () => {
    expect(await valueOf({})).toBe(30)
    expect(await valueOf({ count: 3, gapMm: 1 })).toBe(40)
    expect(await valueOf({ count: 3, gapMm: 4 })).toBe(50)
    expect(await valueOf({ count: 3, gapMm: 4, combine: 'mean' })).toBe(30)
  })

  test('pass over a neighbour that has no tumour or lies outside the scan', async () => {
    expect(await valueOf({ count: 3, gapMm: 6 })).toBe(30)
    expect(await valueOf({ count: 3, gapMm: 40 })).toBe(30)
  })

  test('are compared slice by slice, before the maximum is taken', async () => {
    const image = fill(Float32Array, (x, _y, z) => (x >= 10 ? z : 2 * (6 - z)))
    const measurements = [
      { use: 'slices', count: 3, gapMm: 2, comparisons: [{ of: 'tumour', with: 'normal' }] },
    ]
    const { table } = await measured({ regions: twoSides, measurements }, { t1: image })
    // In slices 2, 3 and 4: (2 - 8)², (3 - 6)² and (4 - 4)².
    expect(table['t1_tumour-vs-normal_original_stat_mean']).toEqual([36])
  })

  test('give the same values however the axes are stored', async () => {
    const image = fill(Float32Array, (x, y, z) => (x * 7 + y * y * 3 + z * x) % 23)
    const settings = {
      features: {
        families: [{ use: 'glcm', dimensions: '2D', directions: 'apart', features: ['contrast'] }],
      },
      measurements: [{ use: 'slices', count: 3, gapMm: 2, field: { pixels: 32, spacingMm: 0.7 } }],
    }
    const expected = (await measured(settings, { t1: image })).exam.values
    const sign = fc.constantFrom(1, -1)
    const property = fc.asyncProperty(
      fc.shuffledSubarray([0, 1, 2], { minLength: 3 }),
      fc.tuple(sign, sign, sign),
      async (axes, signs) => {
        const other = permuteGrid(grid, axes, signs)
        const turn = (voxels) => resampleNearest({ grid, voxels }, other)
        const turned = {
          ...anatomy,
          segmentation: {
            grid: other,
            labels,
            layers: [turn(anatomy.segmentation.layers[0]).voxels],
          },
          brain: turn(anatomy.brain.voxels),
        }
        const { values } = (await measured(settings, { t1: turn(image.voxels) }, {}, turned)).exam
        values.forEach((value, n) => expect(value).toBeCloseTo(expected[n], 9))
      },
    )
    await fc.assert(property, { seed: 1, numRuns: 12 })
  })
})

test('each label can be a sample, with its own volume', async () => {
  const image = fill(Float32Array, (x, y, z) => 100 * labelAt(x, y, z))
  const { table, exam } = await measured({}, { t1: image }, { labels: [1, 2] })
  expect(table.t1_tumour_original_stat_mean).toEqual([100, 200])
  expect(exam.samples.map(({ tumourVolumeMm3 }) => tumourVolumeMm3)).toEqual([
    2 * (4 * 16 + 24),
    2 * 4,
  ])
})

test('an optional sequence that the exam lacks gives missing values', async () => {
  const { table } = await measured(
    { optionalSequences: ['t2'] },
    { t1: fill(Float32Array, () => 5) },
  )
  expect(table).toEqual({ t1_tumour_original_stat_mean: [5], t2_tumour_original_stat_mean: [NaN] })
})

test('geometry of a bar that crosses the midline', async () => {
  const bar = fill(Uint8Array, (x, y, z) => Number(x >= 7 && x < 19 && y === 4 && z === 3))
  const on = { ...anatomy, segmentation: { grid, labels, layers: [bar.voxels] } }
  const { table } = await measured({ measurements: [{ use: 'geometry' }] }, {}, {}, on)
  expect(table).toEqual({
    tumour_volume: [24],
    tumour_diameter: [11],
    'tumour_across-midline': [3 / 12],
  })
})

test('voxel rows come from inside the region, and other measurements repeat on each', async () => {
  const image = fill(Float32Array, (x, y, z) => (labelAt(x, y, z) ? z : -1))
  const measurements = [{ use: 'voxels', count: 50 }, { use: 'geometry' }]
  const { table } = await measured({ measurements }, { t1: image })
  expect(new Set(table.t1_tumour_original)).toEqual(new Set([1, 2, 3, 4, 5]))
  expect(table.tumour_volume).toEqual(Array(50).fill(184))
})

describe('the seven delta lists', async () => {
  // The baseline is 10 and 12 in the tumour and 4 and 6 opposite: T0 = 11 and N0 = 5.
  const [tumour, normal] = [
    [10, 12, 3, 8, 9, 9],
    [4, 6, 2, 0, 5, 5],
  ]
  const frames = tumour.map(
    (_, t) => fill(Float32Array, (x) => (x >= 10 ? tumour[t] : normal[t])).voxels,
  )
  const settings = {
    regions: twoSides,
    measurements: [{ use: 'frames', baselineFrames: [0, 1], columns: '{region}_{feature}' }],
    deltas: { normal: 'normal' },
  }
  const { table } = await measured(settings, { dsc: { grid, frames, secondsPerFrame: 1 } })
  const atFrame = (frame) => Object.values(table).map((column) => column[frame])

  test('agree with a hand calculation', () => {
    expect(Object.keys(table)).toEqual(
      [1, 2, 3, 4, 5, 6, 7].map((n) => `list${n}_tumour_original_stat_mean`),
    )
    expect(atFrame(2)).toEqual([3, -8, 1, 1.5, -5, 1 / 6, 1.5 / 2.2])
  })

  test('are missing where they would divide by zero', () => {
    expect(atFrame(3)).toEqual([8, -3, 8, NaN, 2, 8 / 6, NaN])
  })

  test('serve two exams of one patient', async () => {
    const exam = async (t, n) =>
      (await measured({ regions: twoSides }, { t1: fill(Float32Array, (x) => (x >= 10 ? t : n)) }))
        .exam
    const protocol = protocolSettings.parse({
      sequences: ['t1'],
      features: mean,
      regions: twoSides,
      deltas: { over: 'exams', normal: 'normal' },
    })
    const records = [{ exam: await exam(3, 2), baseline: await exam(11, 5) }]
    const columns = featureColumnsFrom(protocol, rowOrigins(records), records)
    expect(columns.map(({ values }) => values[0])).toEqual(atFrame(2))
  })
})

test('z-scoring spares the brain region itself', async () => {
  const regions = [twoSides[0], { name: 'brain', use: 'brain' }]
  const image = fill(Float32Array, (x) => (x >= 10 ? 30 : 10))
  const { table } = await measured(
    { regions, features: { ...mean, images: [{ zScore: true }] } },
    { t1: image },
  )
  const [inTumour, inBrain] = Object.values(table).map(([value]) => value)
  expect(inTumour).toBeCloseTo(1, 2)
  expect(inBrain).toBe(20)
})

test('two features of one name are refused', () => {
  const protocol = protocolSettings.parse({
    sequences: ['t1'],
    measurements: [{ use: 'volume' }, { use: 'slices' }],
  })
  expect(() => measuredColumns(protocol)).toThrow(/Give each measurement its own name/)
  expect(() => featureColumnsOf(protocol)).toThrow(/would be named/)
})
