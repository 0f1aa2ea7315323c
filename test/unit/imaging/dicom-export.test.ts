import { spawnSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { placeSegmentation } from '../../../main/engine/image/place'
import { readHeader } from '../../../main/formats/dicom/dataset'
import { readScan } from '../../../main/formats/image'
import { readMaskOf, writeSegmentation } from '../../../main/formats/segmentation'
import { fillContours } from '../../../main/formats/segmentation/fill-contours'
import { traceOutlines } from '../../../main/formats/segmentation/trace-outlines'
import { refusal } from '../../support/messages'
import { scratchFolder } from '../../support/scratch'
import { testServices } from '../../support/services'
import { pixels, slice, writeSlices } from './dicom-files'

const range = (length) => [...Array(length).keys()]
const [columns, rows, depth] = [9, 7, 5]
const area = columns * rows
const [cos, sin] = [0.8, 0.6]
const positionOf = (z) => [-20, 10 - 3 * z * sin, 5 + 3 * z * cos]

/** A synthetic oblique series, whose frames do not end on a byte. */
function writeSeries(folder, patient = 1, place = positionOf) {
  writeSlices(
    folder,
    range(depth).map((z) =>
      slice(z, 0, {
        SOPInstanceUID: `2.25.${patient}0${z}`,
        PatientID: `S${patient}`,
        SpecificCharacterSet: 'ISO_IR 100',
        PatientName: 'Müller^Anna',
        StudyInstanceUID: `2.25.1${patient}`,
        SeriesInstanceUID: `2.25.2${patient}`,
        FrameOfReferenceUID: `2.25.3${patient}`,
        StudyDate: '20200101',
        StudyTime: '101500',
        StudyID: '1',
        ImageOrientationPatient: [1, 0, 0, 0, cos, sin],
        ImagePositionPatient: place(z).map((mm) => mm.toFixed(4)),
        Columns: columns,
        Rows: rows,
        PixelData: pixels(...range(area).map((at) => 1 + ((at * (patient + z)) % 17))),
      }),
    ),
  )
  return folder
}

const where = (value, holds) =>
  Uint8Array.from(range(area * depth), (at) =>
    holds(at % columns, Math.floor(at / columns) % rows, Math.floor(at / area)) ? value : 0,
  )

/** A ring with an island in its hole, and specks on every second slice that overlap it. */
const layers = [
  where(
    4,
    (x, y, z) => z > 0 && z < 4 && [0, 2, 3].includes(Math.max(Math.abs(x - 3), Math.abs(y - 3))),
  ),
  where(2, (x, y, z) => z % 2 === 0 && x > 4 && (x + y) % 2 === 0),
]
const labels = [
  { value: 4, name: 'enhancing', layer: 0, colour: '#f0e442' },
  { value: 2, name: 'Ödem', layer: 1 },
]
const masksOf = (read) =>
  read.labels.map(({ value, layer }) => [...read.layers[layer]].map((at) => Number(at === value)))
const expected = masksOf({ layers, labels })

async function exported(format) {
  const referencePath = writeSeries(scratchFolder())
  const { geometry } = await readScan(referencePath)
  const [inputPath, outputPath] = ['mask.seg.nrrd', 'out.dcm'].map((name) =>
    join(scratchFolder(), name),
  )
  await writeSegmentation(inputPath, { grid: geometry.grid, layers, labels })
  await testServices().invoke('imaging.convert', { inputPath, outputPath, referencePath, format })
  return { path: outputPath, geometry }
}

async function readBack(path, geometry) {
  return placeSegmentation((await readMaskOf(path, [geometry])).segmentation, geometry.grid)
    .segmentation
}

test('outlines give back the pixels that they were traced from', () => {
  fc.assert(
    fc.property(fc.uint8Array({ minLength: 72, maxLength: 72, max: 3 }), (noise) => {
      const mask = noise.map((value) => Math.min(value, 1))
      expect(fillContours(traceOutlines(mask, 9), [9, 8], false)).toEqual(mask)
    }),
    { seed: 1, numRuns: 300 },
  )
})

test.each(['dicom-seg', 'rtstruct'])(
  "%s is read back whole, and joins its patient's study",
  async (format) => {
    const { path, geometry } = await exported(format)
    const read = await readBack(path, geometry)
    expect(masksOf(read)).toEqual(expected)
    expect(read.labels.map(({ name }) => name)).toEqual(['enhancing', 'Ödem'])
    const file = readHeader(path)
    expect(
      ['PatientName', 'StudyInstanceUID', 'FrameOfReferenceUID'].map((name) => file.text(name)),
    ).toEqual(['Müller^Anna', '2.25.11', '2.25.31'])
  },
)

test('a mask is not written as DICOM without its series', async () => {
  const [inputPath, outputPath] = ['a.nii', 'b.dcm'].map((name) => join(scratchFolder(), name))
  expect(
    await refusal(testServices().invoke('imaging.convert', { inputPath, outputPath })),
  ).toMatch(/\[referencePath\]/)
})

const run = (program, ...args) => spawnSync(program, args, { encoding: 'utf8' })
const lacksPeers = ['dciodvfy', 'dcm2json'].some((name) => run(name, '--version').error)

describe.skipIf(lacksPeers)('by dicom3tools and DCMTK', () => {
  const values = (item, tag) => item[tag].Value
  const first = (item, ...tags) => tags.reduce((inner, tag) => values(inner, tag)[0], item)
  const sliceOf = (image) => Number(first(image, '00081155').at(-1))

  test.each(['dicom-seg', 'rtstruct'])('%s has no errors', async (format) => {
    const { stderr } = run('dciodvfy', (await exported(format)).path)
    expect(stderr).toMatch(/^(Segmentation|RTStructureSet)$/m)
    expect(stderr).not.toMatch(/Error/)
  })

  test('the frames of a SEG hold the mask, at the places of the images that they refer to', async () => {
    const file = JSON.parse(run('dcm2json', (await exported('dicom-seg')).path).stdout)
    const bits = Buffer.from(file['7FE00010'].InlineBinary, 'base64')
    const masks = expected.map((mask) => mask.map(() => 0))
    values(file, '52009230').forEach((frame, n) => {
      const z = sliceOf(first(frame, '00089124', '00082112'))
      expect(values(first(frame, '00209113'), '00200032')).toEqual(
        positionOf(z).map((mm) => expect.closeTo(mm, 4)),
      )
      for (let at = 0, bit = n * area; at < area; at++, bit++)
        masks[first(frame, '0062000A', '0062000B') - 1][z * area + at] =
          (bits[bit >> 3] >> (bit & 7)) & 1
    })
    expect(masks).toEqual(expected)
  })

  test('the contours of an RTSTRUCT wind once around each voxel of the mask, and around no other', async () => {
    const file = JSON.parse(run('dcm2json', (await exported('rtstruct')).path).stdout)
    const masks = values(file, '30060039').map((region) => {
      const turns = expected[0].map(() => 0)
      for (const contour of values(region, '30060040')) {
        const z = sliceOf(first(contour, '30060016'))
        const [mm, [x0, y0]] = [values(contour, '30060050'), positionOf(z)]
        const points = range(mm.length / 3).map((n) => [
          (mm[3 * n] - x0) / 0.75,
          (mm[3 * n + 1] - y0) / (0.5 * cos),
        ])
        for (const at of range(area)) {
          const rays = points.map(([x, y]) => [x - (at % columns), y - Math.floor(at / columns)])
          rays.forEach(([x, y], n) => {
            const [u, v] = rays.at(n - 1)
            turns[z * area + at] += Math.atan2(u * y - v * x, u * x + v * y) / (2 * Math.PI)
          })
        }
      }
      return turns.map((sum) => Math.abs(Math.round(sum)))
    })
    expect(masks).toEqual(expected)
  })
})

describe("a cohort's masks", () => {
  async function imported(place?) {
    const sourcePath = scratchFolder()
    for (const patient of [1, 2]) {
      const { grid } = (
        await readScan(writeSeries(join(sourcePath, `P${patient}`, 'flair'), patient, place))
      ).series
      const voxels = Uint8Array.from({ length: grid.size.reduce((a, b) => a * b) })
      for (const z of [1, 2])
        voxels
          .fill(1, (z * grid.size[1] + 4) * grid.size[0] + 2)
          .fill(0, (z * grid.size[1] + 4) * grid.size[0] + 4 + patient)
      await writeSegmentation(join(sourcePath, `P${patient}`, 'seg.nii'), {
        grid,
        layers: [voxels],
        labels: [{ value: 1, name: 'a', layer: 0 }],
      })
    }
    const services = testServices()
    await services.invoke('workspace.create', { path: scratchFolder() })
    await services.invoke('imaging.importFolder', { path: sourcePath })
    return { ...services, sourcePath, path: scratchFolder() }
  }

  test.each([
    ['dicom-seg', positionOf],
    ['rtstruct', positionOf],
    ['dicom-seg', (z) => [0, 0, z / 2]],
    ['rtstruct', (z) => [0, 0, z / 2]],
  ])('each go back to their own series, upright or tilted (%s, %#)', async (format, place) => {
    const { invoke, sourcePath, path } = await imported(place)
    expect(await invoke('cohorts.exportSegmentations', { path, format, sourcePath })).toEqual({
      files: 2,
      failures: [],
    })
    for (const [index, name] of readdirSync(path).sort().entries()) {
      const home = join(sourcePath, `P${index + 1}`)
      const { geometry } = await readScan(join(home, 'flair'))
      expect(readHeader(join(path, name)).text('PatientID')).toBe(`S${index + 1}`)
      expect(masksOf(await readBack(join(path, name), geometry))).toEqual(
        masksOf(await readBack(join(home, 'seg.nii'), geometry)),
      )
    }
  })

  test("are never filed under another patient's series that lies in the same place", async () => {
    const { invoke, tasks, sourcePath, path } = await imported()
    expect(
      await refusal(invoke('cohorts.exportSegmentations', { path, format: 'rtstruct' })),
    ).toMatch(/\[sourcePath\]/)
    await invoke('cohorts.exportSegmentations', {
      path,
      format: 'rtstruct',
      sourcePath: join(sourcePath, 'P2'),
    })
    expect(readdirSync(path)).toEqual(['S2_baseline.rtstruct.dcm'])
    expect(JSON.stringify(tasks.list().at(-1).failures)).toMatch(/S1.*no DICOM series/)
  })
})
