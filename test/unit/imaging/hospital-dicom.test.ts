import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { zipSync } from 'fflate'
import { describe, expect, test, vi } from 'vitest'
import { indexToWorld } from '../../../main/engine/image/geometry'
import { countLabels } from '../../../main/engine/image/labels'
import { identityDirection } from '../../../main/engine/image/volume'
import { readHeader } from '../../../main/formats/dicom/dataset'
import { scanFolder } from '../../../main/formats/folder/scan-folder'
import { readScan, readVolume } from '../../../main/formats/image'
import { readMaskOf } from '../../../main/formats/segmentation'
import { scratchFolder } from '../../support/scratch'
import { dicomBytes, pixels, slice, writeDicom, writeSlices } from './dicom-files'

// The tests may run as root, whom no permission stops.
vi.mock('node:fs', async (original) => {
  const fs = await original<typeof import('node:fs')>()
  const readdirSync = (path, options) => {
    if (path.endsWith('locked')) throw Object.assign(new Error('denied'), { code: 'EACCES' })
    return fs.readdirSync(path, options)
  }
  return { ...fs, readdirSync }
})

const range = (length) => [...Array(length).keys()]
const double = (value) => Buffer.from(Float64Array.of(value).buffer)

function folderOf(slices) {
  const folder = scratchFolder()
  writeSlices(folder, slices)
  return folder
}

/** Slices of 6 x 5 pixels of 1 mm whose values are a linear function of place, which interpolation keeps. */
const ramp = ([x, y, z]) => 20 * x + 40 * y + 100 * z
const rampAt = (positions, more = () => ({})) =>
  folderOf(
    positions.map(([x, y, z], n) =>
      slice(0, 0, {
        ImagePositionPatient: [x, y, z],
        PixelSpacing: [1, 1],
        Columns: 6,
        Rows: 5,
        PixelData: pixels(
          ...range(30).map((i) => Math.round(ramp([x + (i % 6), y + Math.floor(i / 6), z]))),
        ),
        ...more(n),
      }),
    ),
  )
const atHeights = (heights) => heights.map((z) => [0, 0, z])

describe('slices that are no even grid', () => {
  test.each([
    ['a gantry tilt', range(5).map((z) => [0, 0.75 * z, 2 * z]), [6, 8, 5], /lean by 20.6°/],
    ['two spacings', atHeights([0, 1, 2, 3, 5, 7, 9]), [6, 5, 10], /1 mm to 2 mm apart/],
    ['one wider gap', atHeights([0, 2, 4.6, 6.6]), [6, 5, 4], /resampled to even slices of 2.2 mm/],
    ['both', [0, 1, 2, 3, 5, 7, 9].map((z) => [-z / 4, 0, z]), [9, 5, 10], /lean.*apart/],
  ])(
    'are resampled for %s, and each value stays in its place',
    async (_, positions, size, note) => {
      const { series, notes } = await readScan(rampAt(positions))
      const { grid, frames } = series
      expect(grid.size).toEqual(size)
      expect(notes.join()).toMatch(note)
      const errors = [...frames[0]].flatMap((value, at) => {
        const index = [
          at % size[0],
          Math.floor(at / size[0]) % size[1],
          Math.floor(at / size[0] / size[1]),
        ]
        return Number.isNaN(value) ? [] : [Math.abs(value - ramp(indexToWorld(grid, index)))]
      })
      expect(errors.length).toBeGreaterThan(0.7 * 30 * size[2])
      expect(Math.max(...errors)).toBeLessThan(1e-3)
    },
  )

  test.each([
    ['two near each other', [0, 1, 2, 4, 6, 7, 8], () => ({})],
    ['one among the thinner', [0, 1, 3, 4, 5, 7, 9, 11, 13, 15, 17], () => ({})],
    [
      'every second, by their numbers',
      [0, 1, 2, 4, 6, 8],
      (n) => ({ InstanceNumber: [1, 2, 3, 5, 7, 9][n] }),
    ],
  ])('are refused where some are missing: %s', (_, heights, more) =>
    expect(readVolume(rampAt(atHeights(heights), more))).rejects.toThrow(/slice is missing/),
  )

  test('are not resampled where their positions were only rounded', () =>
    fc.assert(
      fc.asyncProperty(
        fc.integer({ min: 70, max: 500 }),
        fc.integer({ min: -40, max: 40 }),
        async (hundredths, degrees) => {
          const [mm, sin, cos] = [
            hundredths / 100,
            Math.sin(degrees / 57.3),
            Math.cos(degrees / 57.3),
          ]
          const slices = range(20).map((z) =>
            slice(0, z, {
              ImageOrientationPatient: [1, 0, 0, 0, cos, -sin],
              ImagePositionPatient: [0, 3.14 + z * mm * sin, z * mm * cos - 2.72].map((at) =>
                at.toFixed(1),
              ),
            }),
          )
          const { series, notes } = await readScan(folderOf(slices))
          expect([notes, series.grid.size]).toEqual([[], [3, 2, 20]])
          expect(Math.abs(series.grid.spacingMm[2] - mm)).toBeLessThan(0.01)
        },
      ),
      { seed: 1, numRuns: 25 },
    ))

  test('take contours and SEG frames with them, leaving no gaps', async () => {
    const heights = [0, 1, 2, 3, 5, 7, 9]
    const { geometry } = await readScan(rampAt(atHeights(heights)))
    const frames = writeDicom(join(scratchFolder(), 'seg.dcm'), {
      ...slice(0, 0, {
        Modality: 'SEG',
        BitsAllocated: 8,
        BitsStored: 8,
        NumberOfFrames: 3,
        PixelSpacing: [1, 1],
      }),
      SegmentSequence: [{ SegmentNumber: 1 }],
      PerFrameFunctionalGroupsSequence: [3, 5, 7].map((z) => ({
        SegmentIdentificationSequence: [{ ReferencedSegmentNumber: 1 }],
        PlanePositionSequence: [{ ImagePositionPatient: [1, 1, z] }],
      })),
      PixelData: Buffer.alloc(18, 1),
    })
    const contours = structures([3, 5, 7].map((z) => outline(z, [1, 1], [3, 1], [3, 2], [1, 2])))
    for (const path of [frames, contours]) {
      const [layer] = (await readMaskOf(path, [geometry])).segmentation.layers
      const perSlice = range(10).map(
        (z) => layer.subarray(30 * z, 30 * z + 30).filter(Boolean).length,
      )
      expect(perSlice).toEqual([0, 0, 0, 6, 6, 6, 6, 6, 6, 0])
    }
  })
})

const outline = (z, ...points) => ({
  ContourGeometricType: 'CLOSED_PLANAR',
  ContourData: points.flatMap(([x, y]) => [x, y, z]),
})
const corners = (low, high) => [
  [low, low],
  [high, low],
  [high, high],
  [low, high],
]
const square = (low, high, z = 0) => outline(z, ...corners(low, high))

function structures(...regions) {
  return writeDicom(join(scratchFolder(), 'rs.dcm'), {
    Modality: 'RTSTRUCT',
    StructureSetROISequence: regions.map((_, n) => ({
      ROINumber: n + 1,
      ROIName: `region ${n + 1}`,
    })),
    ROIContourSequence: regions.map((ContourSequence, n) => ({
      ReferencedROINumber: n + 1,
      ContourSequence,
    })),
  })
}

describe('contours', () => {
  const grid = {
    size: [12, 12, 8],
    spacingMm: [1, 1, 1],
    originMm: [0, 0, 0],
    direction: identityDirection,
  }
  const exclusive = (contour) => ({ ...contour, ContourGeometricType: 'CLOSEDPLANAR_XOR' })

  test.each([
    ['through voxel centres', [square(1, 5)], 25],
    ['through centres, rounded', [square(1.02, 4.97)], 25],
    ['a diamond through centres', [outline(0, [3, 1], [5, 3], [3, 5], [1, 3])], 13],
    ['one voxel and one row', [outline(0, [3, 1]), outline(0, [1, 5], [4, 5])], 5],
    ['a hole through centres', [square(1, 7), square(3, 5)], 48],
    ['repeated', [square(0.5, 4.5), square(0.5, 4.5)], 16],
    [
      'repeated backwards',
      [square(0.5, 4.5), outline(0, ...corners(0.5, 4.5).reverse(), [0.5, 4.5])],
      16,
    ],
    ['a repeated hole', [square(0.5, 6.5), square(2.5, 4.5), square(2.5, 4.5)], 32],
    ['an island in a hole', [square(3.5, 4.5), square(0.5, 8.5), square(1.5, 7.5)], 64 - 36 + 1],
    ['overlapping', [square(0.5, 4.5), square(2.5, 6.5)], 28],
    ['overlapping, as an exclusive or', [square(0.5, 4.5), square(2.5, 6.5)].map(exclusive), 24],
    ['at two heights in one slice', [square(0.5, 6.5, 0.8), square(1.5, 5.5, 1.2)], 36],
  ])('%s', async (_, contours, count) => {
    const { segmentation } = await readMaskOf(structures(contours), [{ grid }])
    expect(countLabels(segmentation)[0].voxelCount).toBe(count)
  })

  test('a structure that does not follow the slices is left out, and the others are kept', async () => {
    const on = (...heights) => heights.map((z) => square(0.5, 2.5, z))
    const { segmentation, notes } = await readMaskOf(structures(on(1, 3, 5), on(1, 2), on(2.5)), [
      { grid },
    ])
    expect(countLabels(segmentation)).toMatchObject([{ value: 2, voxelCount: 8 }])
    expect(notes.join()).toMatch(/"region 1" was left out.*"region 3" was left out/)
  })
})

describe('a real-world value mapping', () => {
  const mapping = (slope, more = {}) => ({
    RealWorldValueSlope: double(slope),
    RealWorldValueIntercept: double(-1),
    ...more,
  })
  const valueWith = async (more) => (await readVolume(folderOf([slice(0, 10, more)]))).voxels[0]

  test.each([
    [{ RealWorldValueMappingSequence: [mapping(2.5)] }, 24],
    [{ RealWorldValueMappingSequence: [mapping(2.5)], RescaleSlope: 1, RescaleIntercept: 0 }, 24],
    [
      { RealWorldValueMappingSequence: [mapping(2.5)], RescaleSlope: 2.5, RescaleIntercept: -1 },
      24,
    ],
    [{ SharedFunctionalGroupsSequence: [{ RealWorldValueMappingSequence: [mapping(3)] }] }, 29],
  ])('scales the values once (%#)', async (more, value) =>
    expect(await valueWith(more)).toBe(value),
  )

  test.each([
    [[{ RealWorldValueLUTData: double(1) }]],
    [[0, 100].map((first) => mapping(first + 1, { RealWorldValueFirstValueMapped: first }))],
  ])('is refused where it is not one line (%#)', (RealWorldValueMappingSequence) =>
    expect(valueWith({ RealWorldValueMappingSequence })).rejects.toThrow(/look-up table/),
  )
})

test.each([
  ['sSliceArray.lSize\t = \t6\nsKSpace.lImagesPerSlab = 32\nsKSpace.ucDimension = 2', true],
  ['sSliceArray.lSize   = 1\nsKSpace.lImagesPerSlab = 6\nsKSpace.ucDimension = 0x4', true],
  ['sSliceArray.lSize = 5', false],
  ['sSliceArray.lSize = 8\nsGroupArray.lSize = 2', false],
])("Siemens' protocol shows a lost end slice of five (%#)", async (protocol, isLost) => {
  const more = {
    Manufacturer: 'SIEMENS',
    SiemensSeriesHeader: `### ASCCONV BEGIN ###\n${protocol}`,
  }
  const read = readVolume(folderOf(range(5).map((z) => slice(z, 0, more))))
  await (isLost
    ? expect(read).rejects.toThrow(/has 5 of the 6/)
    : expect(read).resolves.toBeDefined())
})

// The names are the examples of PS3.5, annexes H to K, and of the standard's test files.
test.each([
  ['GB18030', '543157492 0d4f6c7bf', 'T1WI 增强'],
  ['ISO_IR 144', 'bbeedace', 'ЛюкЮ'],
  ['ISO_IR 126', 'c4e9efedf5f3e9eff2', 'Διονυσιος'],
  ['ISO_IR 127', 'e2c8c7e6ea', 'قباني'],
  ['ISO_IR 101', 'a3f364bc', 'Łódź'],
  ['\\ISO 2022 IR 87', '1b24423b3345441b28425e1b244242404f3a1b2842', '山田^太郎'],
  ['ISO 2022 IR 13\\ISO 2022 IR 87', 'd4cfc0de3d1b24423b3345441b284a', 'ﾔﾏﾀﾞ=山田'],
  ['\\ISO 2022 IR 149', '1b242943c8ab5e1b242943b1e6b5bf', '홍^길동'],
  ['\\ISO 2022 IR 58', '1b242941d5c5', '张'],
  ['ISO_IR 100', '617072e87320', 'après'],
  ['', '617072c3a873', 'après'],
])('text in "%s" is decoded, within sequences too', (SpecificCharacterSet, hex, text) => {
  const bytes = Buffer.from(hex.replace(' ', ''), 'hex')
  const file = readHeader(
    writeDicom(join(scratchFolder(), 'a.dcm'), {
      SpecificCharacterSet,
      PatientName: bytes,
      SegmentSequence: [{ SegmentLabel: bytes }],
    }),
  )
  expect([file.text('PatientName'), file.item('SegmentSequence').text('SegmentLabel')]).toEqual([
    text,
    text,
  ])
})

describe('a folder', () => {
  const series = Object.fromEntries(
    range(3).map((z) => [`export/T1/IM${z}`, dicomBytes(slice(z, z + 1))]),
  )
  const zipOf = (level, folder = scratchFolder()) => {
    writeFileSync(
      join(folder, 'P1.ZIP'),
      zipSync({ ...series, '__MACOSX/IM0': Buffer.alloc(9) }, { level }),
    )
    return join(folder, 'P1.ZIP')
  }

  test.each([0, 6])(
    'may be a ZIP archive, or hold one, which is not unpacked (level %i)',
    async (level) => {
      const path = zipOf(level)
      const folder = join(path, '..')
      for (const source of [folder, path, join(path, 'export', 'T1')])
        expect((await readVolume(source)).voxels.filter((_, at) => at % 6 === 0).join()).toBe(
          '1,2,3',
        )
      expect(scanFolder(folder, () => {}).images).toMatchObject([
        { folderPatient: { id: 'P1' }, problem: null },
      ])
      expect(readdirSync(folder)).toEqual(['P1.ZIP'])
    },
  )

  test('is refused where a byte of its archive is wrong', async () => {
    const path = zipOf(0)
    const bytes = readFileSync(path)
    bytes[bytes.indexOf(pixels(2, 2, 2))] = 7
    writeFileSync(path, bytes)
    await expect(readVolume(path)).rejects.toThrow(/damaged/)
  })

  test('is read around what cannot be opened, and says so', () => {
    const folder = folderOf(range(3).map((z) => slice(z, 0)))
    mkdirSync(join(folder, 'locked'))
    symlinkSync('loop', join(folder, 'loop'))
    writeFileSync(join(folder, 'cut.zip'), zipSync(series).subarray(0, 300))
    writeFileSync(join(folder, 'more.7z'), 'packed')
    const { images, skipped } = scanFolder(folder, () => {})
    expect(images).toMatchObject([{ problem: null }])
    expect(skipped.map(({ reason }) => reason).join()).toMatch(
      /archive cannot be opened.*permission.*leads back.*only ZIP/,
    )
  })
})
