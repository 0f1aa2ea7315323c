import { copyFileSync, statSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { countLabels } from '../../../main/engine/image/labels'
import { type Grid, identityDirection } from '../../../main/engine/image/volume'
import { readScan, readSeries, readVolume } from '../../../main/formats/image'
import { readSegmentation } from '../../../main/formats/segmentation'
import { scratchFolder } from '../../support/scratch'
import { type Attributes, dicomBytes, pixels, slice, writeDicom, writeSlices } from './dicom-files'

function folderOf(slices: Attributes[]) {
  const folder = scratchFolder()
  writeSlices(folder, slices)
  return folder
}

const range = (length: number) => [...Array(length).keys()]
const firstOfEachSlice = (voxels: ArrayLike<number>) =>
  Array.from(voxels).filter((_, i) => i % 6 === 0)

describe('a volume', () => {
  test('is ordered by position, scaled slice by slice, and spaced columns first', async () => {
    const { grid, voxels } = await readVolume(
      folderOf(
        [2, 0, 1].map((z) =>
          slice(z, 10, { RescaleSlope: z + 0.5, RescaleIntercept: -z, InstanceNumber: 9 - z }),
        ),
      ),
    )
    expect(grid).toEqual({
      size: [3, 2, 3],
      spacingMm: [0.75, 0.5, 2],
      originMm: [10, 20, 0],
      direction: identityDirection,
    })
    expect(firstOfEachSlice(voxels)).toEqual([5, 14, 23])
  })

  test('takes its sign from the stored bits, and ignores those above', async () => {
    const PixelData = pixels(0x0fff, 0x0800, 0x7001, 0, 0, 0)
    const { voxels } = await readVolume(folderOf([slice(0, 0, { BitsStored: 12, PixelData })]))
    expect([...voxels.subarray(0, 3)]).toEqual([-1, -2048, 1])
  })

  test('keeps its values where slices differ in signedness', async () => {
    const { voxels } = await readVolume(
      folderOf([slice(0, -1), slice(1, -1, { PixelRepresentation: 0 })]),
    )
    expect(firstOfEachSlice(voxels)).toEqual([-1, 65_535])
  })

  test('is not changed by copies, other files, or a missing preamble', async () => {
    const folder = scratchFolder()
    const [first] = writeSlices(folder, [slice(0, 1)])
    copyFileSync(first, `${first} (1)`)
    writeFileSync(join(folder, 'notes.txt'), 'exported on Monday')
    writeFileSync(join(folder, 'no-preamble'), dicomBytes(slice(1, 2)).subarray(132))
    writeFileSync(join(folder, 'no-meta'), dicomBytes(slice(2, 3)).subarray(170))
    expect(firstOfEachSlice((await readVolume(folder)).voxels)).toEqual([1, 2, 3])
  })

  test.each<[string, Attributes[], RegExp]>([
    [
      'a missing slice',
      [0, 1, 3, 4].map((z) => slice(z, 0)),
      /missing.*4 mm between slices 2 and 3/,
    ],
    ['a missing slice among three', [0, 2, 3].map((z) => slice(z, 0)), /missing/],
    [
      'a shifted slice',
      range(3).map((z) => slice(z, 0, { ImagePositionPatient: [z % 2, 0, 2 * z] })),
      /shifted/,
    ],
    ['two echoes', [20, 90].map((EchoTime) => slice(0, 0, { EchoTime })), /2 images.*TE 90/],
    ['colour', [slice(0, 0, { SamplesPerPixel: 3 })], /colour/],
    ['a screenshot', [slice(0, 0, { ImagePositionPatient: undefined })], /screenshot/],
    [
      'a mosaic without its private header',
      [slice(0, 0, { ImageType: 'ORIGINAL\\MOSAIC' })],
      /mosaic/,
    ],
    ['a size past the limit', [slice(0, 0, { Rows: 30_000, Columns: 30_000 })], /limit/],
  ])('is refused for %s', (_, slices, cause) =>
    expect(readVolume(folderOf(slices))).rejects.toThrow(cause),
  )

  test('is refused wherever its last slice is cut', async () => {
    const folder = folderOf([slice(0, 1), slice(1, 1)])
    const path = writeDicom(join(folder, 'IM99'), slice(2, 1))
    for (let length = statSync(path).size - 1; length >= 0; length--) {
      truncateSync(path, length)
      await expect(readVolume(folder), `${length} bytes`).rejects.toThrow(/truncated/)
    }
  })

  test('gives technical tags alone, and says what identifiers it has', async () => {
    const folder = folderOf([
      slice(0, 0, {
        PatientName: 'DOE^JANE',
        PatientBirthDate: '19500304',
        StudyDate: '20200101',
        EchoTime: 90,
      }),
    ])
    const { tags, identifiers } = await readScan(folder)
    expect(tags).toEqual({ Modality: 'MR', EchoTime: 90 })
    expect(identifiers).toEqual(['name', 'birth date'])
  })
})

describe('a dynamic series', () => {
  const dynamic = (times: number[], more: (t: number) => Attributes) =>
    times.flatMap((t) => range(2).map((z) => slice(z, 10 * t + z, more(t))))
  const clock = (t: number) => ({ AcquisitionTime: `1200${String(2 * t).padStart(2, '0')}.5` })

  test.each<[string, (t: number) => Attributes]>([
    ['its clock, against its instance numbers', (t) => ({ ...clock(t), InstanceNumber: 9 - t })],
    ['trigger times', (t) => ({ AcquisitionTime: '120000', TriggerTime: 2000 * t })],
    [
      'a clock that passes midnight',
      (t) => ({ AcquisitionTime: ['235956', '235958', '000000', '000002'][t] }),
    ],
    [
      'its clock, when each time point is a series',
      (t) => ({ ...clock(t), SeriesInstanceUID: `2.25.${9 - t}` }),
    ],
    [
      'its clock, when split in two',
      (t) => ({
        ...clock(t),
        SeriesInstanceUID: `2.25.${t >> 1}`,
        TemporalPositionIdentifier: 1 + (t % 2),
      }),
    ],
  ])('is ordered by %s', async (_, more) => {
    const { frames, secondsPerFrame } = await readSeries(folderOf(dynamic([2, 0, 3, 1], more)))
    expect(frames.map(firstOfEachSlice)).toEqual(range(4).map((t) => [10 * t, 10 * t + 1]))
    expect(secondsPerFrame).toBe(2)
  })

  test.each<[string, Attributes[], RegExp]>([
    [
      'one image short',
      dynamic(range(3), clock).slice(1),
      /slice 1 has 2 images where others have 3/,
    ],
    ['a gap in its clock', dynamic([0, 1, 3, 4], clock), /time point is missing after number 2/],
    [
      'a gap in its numbering',
      dynamic([1, 2, 4], (t) => ({ TemporalPositionIdentifier: t })),
      /missing after number 2/,
    ],
    [
      'fewer time points than stated',
      dynamic([1, 2], (t) => ({ TemporalPositionIdentifier: t, NumberOfTemporalPositions: 3 })),
      /2 of its 3/,
    ],
    ['nothing to order it by', dynamic([0, 1], () => ({})), /nothing to order/],
  ])('is refused with %s', (_, slices, cause) =>
    expect(readSeries(folderOf(slices))).rejects.toThrow(cause),
  )

  test('is not made of two scans minutes apart', () => {
    const slices = dynamic([0, 1], (t) => ({
      AcquisitionTime: `120${5 * t}00`,
      SeriesInstanceUID: `2.25.${t}`,
    }))
    return expect(readSeries(folderOf(slices))).rejects.toThrow(/2 images/)
  })

  test('is refused where a volume is needed', () =>
    expect(readVolume(folderOf(dynamic([0, 1], clock)))).rejects.toThrow(/4D image of 2 volumes/))
})

describe('segmentations', () => {
  const grid: Grid = {
    size: [10, 10, 6],
    spacingMm: [1, 1, 2],
    originMm: [0, 0, 0],
    direction: identityDirection,
  }
  const square = (low: number, high: number, z: number): Attributes => ({
    ContourGeometricType: 'CLOSED_PLANAR',
    ContourData: [low, low, z, high, low, z, high, high, z, low, high, z],
  })
  const structures = (...regions: Attributes[][]) =>
    writeDicom(join(scratchFolder(), 'rs.dcm'), {
      Modality: 'RTSTRUCT',
      PatientName: 'DOE^JANE',
      StructureSetROISequence: regions.map((_, n) => ({
        ROINumber: n + 1,
        ROIName: `GTV${n} Doe`,
      })),
      ROIContourSequence: regions.map((ContourSequence, n) => ({
        ReferencedROINumber: n + 1,
        ContourSequence,
      })),
    })

  test('RTSTRUCT has holes, keeps overlapping structures whole, and masks the name', async () => {
    const path = structures(
      [square(0.5, 6.5, 2), square(2.5, 4.5, 2)],
      [square(-0.5, 2.5, 2), square(-0.5, 2.5, 4)],
    )
    const read = await readSegmentation(path, grid)
    expect(read.grid).toEqual(grid)
    expect(countLabels(read)).toEqual([
      { value: 1, name: 'GTV0 *', layer: 0, voxelCount: 36 - 4 },
      { value: 2, name: 'GTV1 *', layer: 1, voxelCount: 18 },
    ])
  })

  test('RTSTRUCT is refused wherever it is cut', async () => {
    const path = structures([square(0.5, 6.5, 2), square(0.5, 6.5, 4)])
    for (let length = statSync(path).size - 1; length >= 0; length--) {
      truncateSync(path, length)
      await expect(readSegmentation(path, grid), `${length} bytes`).rejects.toThrow(
        /truncated|no closed contour/,
      )
    }
  })

  test('RTSTRUCT is not cut off at the edge of the image', async () => {
    const read = await readSegmentation(structures([square(-2.5, 1.5, 0)]), grid)
    expect(read.grid.originMm).toEqual([-2, -2, 0])
    expect(countLabels(read)[0].voxelCount).toBe(16)
  })

  test.each([[[3]], [[0, 4, 8]]])('RTSTRUCT drawn on other slices (z = %j) is refused', (heights) =>
    expect(readSegmentation(structures(heights.map((z) => square(1, 5, z))), grid)).rejects.toThrow(
      /do not follow/,
    ),
  )

  const seg = (more: Attributes) =>
    writeDicom(join(scratchFolder(), 'seg.dcm'), {
      ...slice(0, 0, {
        Modality: 'SEG',
        BitsAllocated: 1,
        BitsStored: 1,
        PixelRepresentation: 0,
        NumberOfFrames: 3,
      }),
      SegmentSequence: [1, 2].map((SegmentNumber) => ({
        SegmentNumber,
        SegmentLabel: `s${SegmentNumber}`,
      })),
      PerFrameFunctionalGroupsSequence: [
        [1, 6],
        [1, 0],
        [2, 0],
      ].map(([ReferencedSegmentNumber, z]) => ({
        SegmentIdentificationSequence: [{ ReferencedSegmentNumber }],
        PlanePositionSequence: [{ ImagePositionPatient: [0, 0, z] }],
      })),
      ...more,
    })

  test('SEG frames that straddle bytes and skip slices land on the slices of the image', async () => {
    const { grid: own, layers } = await readSegmentation(
      seg({ PixelData: Buffer.from([0b11000001, 0b00010000, 0b10, 0]) }),
      grid,
    )
    expect([own.size, own.spacingMm[2]]).toEqual([[3, 2, 4], 2])
    expect(layers.map((layer) => layer.join(''))).toEqual([
      '110000000000000000100000',
      '200002000000000000000000',
    ])
  })

  test('a label-map SEG keeps its numbers, on the slices of its frames', async () => {
    const { layers, labels } = await readSegmentation(
      seg({
        SegmentationType: 'LABELMAP',
        BitsAllocated: 8,
        BitsStored: 8,
        NumberOfFrames: 2,
        SegmentSequence: [0, 2, 5, 7].map((SegmentNumber) => ({ SegmentNumber })),
        PerFrameFunctionalGroupsSequence: [4, 0].map((z) => ({
          PlanePositionSequence: [{ ImagePositionPatient: [0, 0, z] }],
        })),
        PixelData: Buffer.from([2, 2, 0, 5, 2, 5, 5, 5, 5, 5, 0, 2]),
      }),
      grid,
    )
    expect(layers.map((layer) => layer.join(''))).toEqual(['555502000000220525'])
    expect(labels.map(({ value }) => value)).toEqual([2, 5, 7])
  })

  test('a SEG of probabilities is refused', () => {
    const fractional = {
      SegmentationType: 'FRACTIONAL',
      MaximumFractionalValue: 255,
      BitsAllocated: 8,
      BitsStored: 8,
    }
    return expect(
      readSegmentation(seg({ ...fractional, PixelData: Buffer.alloc(18, 99) })),
    ).rejects.toThrow(/probabilities/)
  })
})

describe('a series of five slices', () => {
  const stating = (more: Attributes) => readVolume(folderOf(range(5).map((z) => slice(z, z, more))))
  const six = Buffer.from([6, 0, 0, 0])

  test.each([
    { ImagesInAcquisition: 6 },
    { Manufacturer: 'GE MEDICAL SYSTEMS', GeLocationsInAcquisition: six.subarray(0, 2) },
    { Manufacturer: 'Philips', PhilipsNumberOfSlices: six },
  ])('is refused where its header states six (%#)', (more) =>
    expect(stating(more)).rejects.toThrow(/has 5 of the 6/),
  )

  test.each([
    { ImagesInAcquisition: 5 },
    { ImagesInAcquisition: 10 },
    { ImagesInAcquisition: 6, ImageType: 'DERIVED\\SECONDARY' },
    { Manufacturer: 'SIEMENS', PhilipsNumberOfSlices: six },
  ])('is read where the count fits, or is not of its own slices (%#)', async (more) => {
    expect((await stating(more)).grid.size[2]).toBe(5)
  })
})
