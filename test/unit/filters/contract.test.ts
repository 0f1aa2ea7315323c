import fc from 'fast-check'
import { beforeAll, describe, expect, test } from 'vitest'
import { applyFilter, reachVoxels, responseNames } from '../../../main/engine/filters/apply'
import { filterChoice, filters } from '../../../main/engine/filters/table'
import { crop, growBox, wholeBox } from '../../../main/engine/image/box'
import { resampleNearest } from '../../../main/engine/image/nearest'
import { generatedImage, largestGap, orientationsOf } from '../../support/generated-image'

const image = generatedImage([19, 16, 11], [1.5, 2, 2.5])
const whole = (choice, volume = image) => [
  ...applyFilter(choice, { image: volume, box: wholeBox(volume.grid) }),
]
const sizeOf = (voxels) => voxels.reduce((most, value) => Math.max(most, Math.abs(value)), 1e-9)

const boundaries = ['zero', 'nearest', 'periodic', 'mirror']
const choices = [
  ...filters.map(({ id }) => ({ use: id })),
  ...boundaries.map((boundary) => ({
    use: 'wavelet',
    wavelet: 'db2',
    level: 2,
    bands: ['LHL'],
    rotationInvariant: true,
    boundary,
  })),
  ...boundaries.map((boundary) => ({ use: 'laws', energyDistanceVoxels: 2, boundary })),
  { use: 'laws', kernels: ['E5L3'], dimensions: 2, plane: 'sagittal' },
  {
    use: 'gabor',
    sigmaMm: 2,
    anglesDegrees: [30],
    orthogonalPlanes: true,
    plane: 'coronal',
    response: 'imaginary',
  },
  { use: 'simoncelli', dimensions: 2, boundary: 'periodic' },
  { use: 'pyradiomics-wavelet', level: 2 },
  { use: 'pyradiomics-log', sigmaMm: [0.8] },
  { use: 'haralick', range: [0, 150], plane: 'coronal' },
]

const anyBox = fc
  .tuple(...image.grid.size.map((length) => fc.tuple(fc.nat(length - 1), fc.nat(length - 1))))
  .map((ends) => ({
    start: ends.map((pair) => Math.min(...pair)),
    size: ends.map(([a, b]) => Math.abs(a - b) + 1),
  }))

describe.for(choices)('%o', (choice) => {
  const entry = filters.find(({ id }) => id === choice.use)
  let full
  beforeAll(() => void (full = whole(choice)))

  test('yields the distinct names that it lists', () => {
    const names = responseNames(filterChoice.parse(choice))
    expect(full.map(({ name }) => name)).toEqual(names)
    expect(new Set(names).size).toBe(names.length)
  })

  test('gives the wanted voxels of a box the values that they have in the whole image', () => {
    // Only the recursive Gaussian has a tail that is cut off.
    const tolerance = choice.use === 'pyradiomics-log' ? 1e-7 : 1e-12
    const holds = fc.property(anyBox, (box) => {
      const wanted = Uint8Array.from(crop(image, box).voxels, (value) => Number(value % 3 !== 0))
      const read = (voxels) => voxels.filter((_, at) => wanted[at])
      const near = growBox(box, reachVoxels(choice, image.grid), image.grid)
      const within = {
        start: box.start.map((index, axis) => index - near.start[axis]),
        size: box.size,
      }
      const reuse = new Float64Array(wanted.length).fill(NaN)
      let n = 0
      for (const { voxels } of applyFilter(choice, {
        image: crop(image, near),
        box: within,
        wanted,
        reuse,
      })) {
        const expected = full[n++]
        expect(largestGap(read(voxels), read(crop(expected, box).voxels))).toBeLessThan(
          tolerance * sizeOf(expected.voxels),
        )
      }
    })
    fc.assert(holds, { seed: 1, numRuns: 4 })
  })

  if (!entry.fileAxes) {
    test("does not depend on the file's axis order", () => {
      for (const grid of orientationsOf(image.grid).filter((_, n) => n % 17 === 11)) {
        whole(choice, resampleNearest(image, grid)).forEach((response, n) => {
          expect(largestGap(resampleNearest(response, image.grid).voxels, full[n].voxels)).toBe(0)
        })
      }
    })
  }

  test('keeps a missing voxel missing, and no other', () => {
    const gapped = { ...image, voxels: image.voxels.with(1500, NaN) }
    for (const { voxels } of whole(choice, gapped)) {
      expect(voxels[1500]).toBeNaN()
      expect(voxels.filter(Number.isNaN)).toHaveLength(1)
    }
  })

  test('takes an infinite voxel as missing', () => {
    const [missing, ...infinite] = [NaN, Infinity, -Infinity].map((value) =>
      whole(choice, { ...image, voxels: image.voxels.with(1500, value) }).map(({ voxels }) =>
        voxels.join(),
      ),
    )
    for (const responses of infinite)
      expect(responses.every((text, n) => text === missing[n])).toBe(true)
  })

  test('copes with an image of one voxel', () => {
    for (const { voxels } of whole(choice, generatedImage([1, 1, 1])))
      expect(voxels).toHaveLength(1)
  })
})

test.for([
  { use: 'pyradiomics-wavelet' },
  { use: 'pyradiomics-wavelet', wavelet: 'haar', level: 2, startLevel: 1, skipAxis: 2 },
  { use: 'wavelet', wavelet: 'db2', level: 2, rotationInvariant: true, boundary: 'periodic' },
  { use: 'laws', energyDistanceVoxels: 2, boundary: 'periodic' },
  { use: 'log', sigmaMm: [1], boundary: 'periodic' },
  { use: 'mean', boundary: 'periodic' },
  { use: 'gabor', sigmaMm: 1, boundary: 'periodic' },
])('%o wraps round alike in the middle of an image, where no edge is read', (choice) => {
  const large = generatedImage([25, 24, 23], [1.5, 2, 2.5])
  const box = { start: [11, 10, 10], size: [3, 4, 3] }
  const expected = whole(choice, large).map((response) => crop(response, box).voxels)
  const found = [...applyFilter(choice, { image: large, box })]
  expect(found).toHaveLength(expected.length)
  found.forEach(({ voxels }, n) =>
    expect(largestGap(voxels, expected[n])).toBeLessThan(1e-12 * sizeOf(expected[n])),
  )
})

test('two filters can be read in turn without disturbing each other', () => {
  const pair = [{ use: 'wavelet' }, { use: 'laws-2d' }]
  const expected = pair.map((choice) => whole(choice))
  const running = pair.map((choice) => applyFilter(choice, { image, box: wholeBox(image.grid) }))
  for (let n = 0; n < 8; n++) {
    running.forEach((responses, k) =>
      expect(largestGap(responses.next().value.voxels, expected[k][n].voxels)).toBe(0),
    )
  }
})

test.for([
  [{ use: 'mean', supportVoxels: 4 }, /odd/],
  [{ use: 'laws', kernels: ['L5E5'] }, /each dimension/],
  [{ use: 'wavelet', bands: ['LH'] }, /each dimension/],
  [{ use: 'riesz', orders: [[0, 0, 0]] }, /not all/],
  [{ use: 'log', sigma: [1] }, /sigma/],
])('%o is refused', ([choice, message]) => {
  expect(() => filterChoice.parse(choice)).toThrow(message)
})

test('a kernel too large for memory is refused before it is made', () => {
  const fine = generatedImage([4, 4, 4], [0.01, 0.01, 0.01])
  for (const choice of [
    { use: 'log', sigmaMm: [50] },
    { use: 'gabor', sigmaMm: 50 },
  ]) {
    expect(() => whole(choice, fine)).toThrow(/the limit is/)
  }
})
