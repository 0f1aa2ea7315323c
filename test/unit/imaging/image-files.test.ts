import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { deflateSync, gzipSync } from 'node:zlib'
import { niftiReadImageNode, nrrdReadImageNode } from '@itk-wasm/image-io'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { countLabels, nameLabels, schemesFitting } from '../../../main/engine/image/labels'
import {
  type Grid,
  identityDirection,
  type Mat3,
  type Segmentation,
} from '../../../main/engine/image/volume'
import { InputError } from '../../../main/engine/input-error'
import { readSeries, readVolume, writeSeries, writeVolume } from '../../../main/formats/image'
import { fromItkImage, toItkImage } from '../../../main/formats/image/itk-image'
import { encodeNifti } from '../../../main/formats/image/write-nifti'
import { readSegmentation, writeSegmentation } from '../../../main/formats/segmentation'
import { scratchFolder } from '../../support/scratch'
import { dicomBytes, slice } from './dicom-files'
import { largestError, valuesAt } from './same-place'

const grid: Grid = {
  size: [3, 2, 2],
  spacingMm: [0.5, 1, 3],
  originMm: [10, -20, 30],
  direction: identityDirection,
}
const counting = Int16Array.from({ length: 12 }, (_, i) => i - 3)
const nifti = (voxels = counting) => encodeNifti({ grid, frames: [voxels], secondsPerFrame: null })

function saved(name: string, ...parts: (string | Uint8Array)[]) {
  const path = join(scratchFolder(), name)
  writeFileSync(path, Buffer.concat(parts.map((part) => Buffer.from(part))))
  return path
}

test('a background that is not 0 takes little room', async () => {
  const voxels = new Float32Array(60 ** 3).fill(-1.2345).fill(7.1, 1000, 2000)
  const path = join(scratchFolder(), 'standardised.nrrd')
  await writeVolume(path, { grid: { ...grid, size: [60, 60, 60] }, voxels })
  expect(readFileSync(path).length).toBeLessThan(voxels.byteLength / 50)
  expect((await readVolume(path)).voxels.every((value, at) => value === voxels[at])).toBe(true)
})

const nrrd = (...lines: string[]) => `NRRD0004\n${lines.join('\n')}\n\n`
const bytesOf = (array: { buffer: ArrayBufferLike }) => Buffer.from(array.buffer.slice(0))
const meta = (...more: string[]) =>
  [
    'ObjectType = Image',
    'NDims = 3',
    'BinaryData = True',
    'TransformMatrix = 0 1 0 -1 0 0 0 0 1',
    'Offset = 1 2 3',
    'ElementSpacing = 0.5 1 3',
    'DimSize = 3 2 2',
    'ElementType = MET_SHORT',
    ...more,
    '',
  ].join('\n')

/** Any rotation, by a quaternion, and its mirror image. Small whole parts give the half turns. */
const directions = fc
  .tuple(
    fc.array(fc.integer({ min: -3, max: 3 }), { minLength: 4, maxLength: 4 }),
    fc.constantFrom(1, -1),
  )
  .filter(([parts]) => parts.some(Boolean))
  .map(([parts, hand]): Mat3 => {
    const [a, b, c, d] = parts.map((part) => part / Math.hypot(...parts))
    // prettier-ignore
    return [
      1 - 2 * (c * c + d * d), 2 * (b * c - a * d), hand * 2 * (b * d + a * c),
      2 * (b * c + a * d), 1 - 2 * (b * b + d * d), hand * 2 * (c * d - a * b),
      2 * (b * d - a * c), 2 * (c * d + a * b), hand * (1 - 2 * (b * b + c * c)),
    ]
  })

describe('written images', () => {
  test('come back in the same place, with their type, NaN and timing', async () => {
    const folder = scratchFolder()
    const types = fc.constantFrom(
      Uint8Array,
      Int8Array,
      Uint16Array,
      Int16Array,
      Uint32Array,
      Int32Array,
      Float32Array,
      Float64Array,
    )
    await fc.assert(
      fc.asyncProperty(
        directions,
        types,
        fc.constantFrom('nii', 'nii.gz', 'nrrd'),
        fc.boolean(),
        async (direction, type, extension, isDynamic) => {
          const frames = (isDynamic ? [0, 1] : [0]).map(
            (t) => new type([NaN, ...counting.subarray(1)].map((v) => v + t)),
          )
          const series = {
            grid: { ...grid, direction },
            frames,
            secondsPerFrame: isDynamic ? 1.5 : null,
          }
          await writeSeries(join(folder, `a.${extension}`), series)
          const read = await readSeries(join(folder, `a.${extension}`))
          expect(read).toEqual({ ...series, grid: { ...grid, direction: expect.anything() } })
          expect(largestError(read.grid.direction, direction)).toBeLessThan(
            extension === 'nrrd' ? 1e-15 : 1e-6,
          )
        },
      ),
      { seed: 1, numRuns: 60 },
    )
  })

  test('have a qform that agrees with the sform', async () => {
    await fc.assert(
      fc.asyncProperty(directions, async (direction) => {
        const bytes = encodeNifti({
          grid: { ...grid, direction },
          frames: [counting],
          secondsPerFrame: null,
        })
        bytes.writeInt16LE(0, 254)
        expect(
          largestError((await readVolume(saved('q.nii', bytes))).grid.direction, direction),
        ).toBeLessThan(1e-3)
      }),
      { seed: 2, numRuns: 60 },
    )
  })

  test.each([
    ['a.nii.gz', niftiReadImageNode],
    ['a.nrrd', nrrdReadImageNode],
  ])('are read alike by ITK: %s', async (name, read) => {
    const oblique: Grid = { ...grid, direction: [0, 0.6, 0.8, 0, -0.8, 0.6, -1, 0, 0] }
    const path = join(scratchFolder(), name)
    await writeVolume(path, { grid: oblique, voxels: counting })
    const seen = fromItkImage((await read(path)).image)
    expect([...valuesAt(oblique, seen.grid, seen.voxels)]).toEqual([...counting])
  })

  test('reach ITK without the rest of their buffer', () => {
    const volume = { grid, voxels: Int16Array.of(99, ...counting).subarray(1) }
    expect(toItkImage(volume).data?.buffer.byteLength).toBe(24)
    expect(fromItkImage(toItkImage(volume))).toEqual(volume)
  })
})

describe('NIfTI', () => {
  test.each([
    [0, 5, -3],
    [NaN, NaN, -3],
    [0.5, 1, -0.5],
  ])('with slope %d and intercept %d', async (slope, intercept, first) => {
    const bytes = nifti()
    bytes.writeFloatLE(slope, 112)
    bytes.writeFloatLE(intercept, 116)
    expect((await readVolume(saved('a.nii', bytes))).voxels[0]).toBe(first)
  })

  test.each([
    [1, 1],
    [2, 1],
    [2, 0],
    [0, 0],
  ])('with forms that differ (codes %d, %d) lies where ITK puts it', async (sform, qform) => {
    const bytes = nifti()
    bytes.writeInt16LE(qform, 252)
    bytes.writeInt16LE(sform, 254)
    bytes.writeFloatLE(77, 292)
    const path = saved('a.nii', bytes)
    const seen = fromItkImage((await niftiReadImageNode(path)).image)
    expect([...valuesAt(seen.grid, (await readVolume(path)).grid, counting)]).toEqual([...counting])
  })

  test('in metres is read in millimetres', async () => {
    const bytes = nifti()
    bytes[123] = 1
    expect((await readVolume(saved('a.nii', bytes))).grid.spacingMm).toEqual([500, 1000, 3000])
  })

  test('is refused when cut short, corrupt, or larger than it could be', async () => {
    const packed = gzipSync(nifti())
    const corrupt = Buffer.from(packed)
    corrupt[corrupt.length - 6] ^= 1
    const claiming = (length: number) => {
      const bytes = nifti()
      for (const offset of [42, 44, 46]) bytes.writeInt16LE(length, offset)
      return gzipSync(bytes)
    }
    const bomb = gzipSync(Buffer.concat([nifti(), Buffer.alloc(1 << 22)]))
    for (const bytes of [
      nifti().subarray(0, -1),
      packed.subarray(0, -9),
      corrupt,
      claiming(800),
      bomb,
      Buffer.alloc(0),
    ]) {
      await expect(readVolume(saved('a.nii.gz', bytes))).rejects.toThrow(/truncated or damaged/)
    }
    await expect(readVolume(saved('a.nii.gz', claiming(30_000)))).rejects.toThrow(/past the limit/)
  })
})

describe('NRRD and MetaImage', () => {
  const shape = ['type: short', 'dimension: 3', 'sizes: 3 2 2']

  test('big-endian, in RAS, with Windows line ends', async () => {
    const header = nrrd(
      ...shape,
      'space: right-anterior-superior',
      'space directions: (-0.5,0,0) (0, -1, 0) (0,0,3)',
      'space origin: (-10,20,30)',
      'endian: big',
      'encoding: raw',
    )
    expect(
      await readVolume(
        saved('a.nrrd', header.replaceAll('\n', '\r\n'), bytesOf(counting).swap16()),
      ),
    ).toEqual({ grid, voxels: counting })
  })

  test('as text, and in a file of its own, whole or cut short', async () => {
    expect(
      (await readVolume(saved('a.nrrd', nrrd(...shape, 'encoding: ascii'), counting.join(' '))))
        .voxels,
    ).toEqual(counting)
    const path = saved(
      'a.nhdr',
      nrrd(...shape, 'encoding: raw', 'endian: little', 'data file: a.raw'),
    )
    writeFileSync(path.replace(/nhdr$/, 'raw'), counting)
    expect((await readVolume(path)).voxels).toEqual(counting)
    writeFileSync(path.replace(/nhdr$/, 'raw'), counting.subarray(1))
    await expect(readVolume(path)).rejects.toThrow(InputError)
    expect(process.exitCode ?? 0).toBe(0)
  })

  test('colour is refused', () => {
    const header = nrrd(
      'type: uchar',
      'dimension: 4',
      'sizes: 3 2 2 1',
      'kinds: RGB-color domain domain domain',
      'encoding: raw',
    )
    return expect(readVolume(saved('a.nrrd', header, Buffer.alloc(12)))).rejects.toThrow(/colour/)
  })

  test('MetaImage gives its axes as rows, and is refused when cut short', async () => {
    const raw = [meta('ElementDataFile = LOCAL'), bytesOf(counting)] as const
    const packed = deflateSync(counting)
    const compressed = [
      meta(
        'CompressedData = True',
        `CompressedDataSize = ${packed.length}`,
        'ElementDataFile = LOCAL',
      ),
      packed,
    ] as const
    for (const [header, data] of [raw, compressed]) {
      expect(await readVolume(saved('a.mha', header, data))).toEqual({
        grid: { ...grid, originMm: [1, 2, 3], direction: [0, -1, 0, 1, 0, 0, 0, 0, 1] },
        voxels: counting,
      })
      await expect(readVolume(saved('a.mha', header, data.subarray(0, -2)))).rejects.toThrow(
        /truncated/,
      )
    }
  })

  test('files that ITK reads at once leave the console as it was', async () => {
    const { log, error } = console
    const path = saved('a.mha', meta('ElementDataFile = LOCAL'), bytesOf(counting))
    await Promise.all([1, 2, 3, 4].map(() => readVolume(path)))
    expect(console.log).toBe(log)
    expect(console.error).toBe(error)
  })
})

describe('label maps', () => {
  const labelled = async (voxels: Float32Array) => {
    const path = join(scratchFolder(), 'mask.nii')
    await writeVolume(path, { grid, voxels })
    return readSegmentation(path)
  }
  const starting = (...values: number[]) =>
    Float32Array.from({ length: 12 }, (_, i) => values[i] ?? 0)

  test('may be floats, with NaN for background and values past 255', async () => {
    const counted = countLabels(await labelled(starting(NaN, 1, 0.99999, 300, -0)))
    expect(counted.map(({ value, voxelCount }) => [value, voxelCount])).toEqual([
      [1, 2],
      [300, 1],
    ])
  })

  test.each([0.5, -1, 70_000])('may not hold %d', (value) =>
    expect(labelled(starting(value))).rejects.toThrow(/whole numbers/),
  )

  test('may be 64-bit, as NumPy saves them', async () => {
    const path = saved(
      'a.nrrd',
      nrrd('type: int64', 'dimension: 3', 'sizes: 2 1 1', 'endian: little', 'encoding: raw'),
      bytesOf(BigInt64Array.of(0n, 4n)),
    )
    expect((await readSegmentation(path)).layers).toEqual([Uint8Array.of(0, 4)])
  })

  test('are named by a scheme only when it fits', async () => {
    const { labels } = await labelled(starting(1, 2, 3))
    expect(labels.map(({ name }) => name)).toEqual(['label 1', 'label 2', 'label 3'])
    expect(nameLabels(labels, 'brats-2023').map(({ name }) => name)).toEqual([
      'necrosis',
      'oedema',
      'enhancing',
    ])
    expect(() => nameLabels(labels, 'brats')).toThrow(/1, 2, 3.*brats-2023/)
    expect([schemesFitting([1, 2]), schemesFitting([3, 4])]).toEqual([['brats', 'brats-2023'], []])
  })

  test('that overlap keep their layers in .seg.nrrd, and are refused as NIfTI', async () => {
    const segmentation: Segmentation = {
      grid,
      layers: [Uint8Array.from(starting(1, 1)), Uint8Array.from(starting(0, 2, 2))],
      labels: [
        { value: 1, name: 'Ödem: a:=b', layer: 0, colour: '#0a80ff' },
        { value: 2, name: 'core', layer: 1 },
      ],
    }
    const path = join(scratchFolder(), 'a.seg.nrrd')
    await writeSegmentation(path, segmentation)
    expect(await readSegmentation(path)).toEqual(segmentation)
    await expect(writeSegmentation(`${path}.nii`, segmentation)).rejects.toThrow(/overlap/)
  })
})

test('a file with changed bytes is read, or refused in words, quickly', async () => {
  const folder = scratchFolder()
  const layered = join(folder, 'a.seg.nrrd')
  const layers = [new Uint8Array(12).fill(1), new Uint8Array(12).fill(2)]
  await writeSegmentation(layered, {
    grid,
    layers,
    labels: [1, 2].map((value) => ({ value, name: 'a', layer: value - 1 })),
  })
  const contour = {
    ContourGeometricType: 'CLOSED_PLANAR',
    ContourData: [9, -21, 30, 12, -21, 30, 12, -18, 30],
  }
  const originals = [
    nifti(new Int16Array(12).fill(1)),
    gzipSync(nifti()),
    readFileSync(layered),
    dicomBytes(
      slice(0, 1, { AcquisitionTime: '120000', PatientName: 'A^B', PatientBirthDate: '19500101' }),
    ),
    dicomBytes({
      Modality: 'RTSTRUCT',
      ROIContourSequence: [{ ReferencedROINumber: 1, ContourSequence: [contour] }],
    }),
    dicomBytes(
      slice(0, 1, {
        Modality: 'SEG',
        SliceThickness: 1,
        SegmentSequence: [{ SegmentNumber: 1 }],
        ReferencedSegmentNumber: 1,
      }),
    ),
  ]
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(0, 255, ...Buffer.from('9e-.\\ ')))
  const outcomes = new Set()
  const path = join(folder, 'changed')
  await fc.assert(
    fc.asyncProperty(
      fc.nat(originals.length - 1),
      fc.array(fc.tuple(fc.noBias(fc.nat(9999)), byte), { minLength: 1, maxLength: 4 }),
      async (kind, changes) => {
        const bytes = Buffer.from(originals[kind])
        for (const [at, value] of changes) bytes[at % bytes.length] = value
        writeFileSync(path, bytes)
        const before = process.cpuUsage()
        const outcome = await readSegmentation(path, grid).catch((error) => error)
        if (outcome instanceof Error) expect(outcome).toBeInstanceOf(InputError)
        else
          expect(outcome.grid.spacingMm.every((mm: number) => mm > 0 && mm < Infinity)).toBe(true)
        expect(process.cpuUsage(before).user).toBeLessThan(3e6)
        outcomes.add(outcome instanceof Error)
      },
    ),
    { seed: 3, numRuns: Number(process.env.GYRUS_FUZZ_RUNS ?? 1500) },
  )
  expect(outcomes.size).toBe(2)
})
