import fc from 'fast-check'
import { expect, test } from 'vitest'
import { applyFilter } from '../../../main/engine/filters/apply'
import { laplacianOfGaussian } from '../../../main/engine/filters/ibsi/log'
import { simoncelliGain } from '../../../main/engine/filters/ibsi/simoncelli'
import { convolve, convolveEach } from '../../../main/engine/filters/linear/separable'
import { filterSpectrum } from '../../../main/engine/filters/linear/spectral'
import { crop, wholeBox } from '../../../main/engine/image/box'
import { drawn } from '../../support/features'
import { generatedImage, largestGap } from '../../support/generated-image'

/** The Riesz transform of a Simoncelli band, by the sums that define a Fourier transform. */
function plainRiesz({ grid: { size }, voxels }, order, scale) {
  const indices = Array.from(voxels, (_, at) => [
    at % size[0],
    Math.floor(at / size[0]) % size[1],
    Math.floor(at / (size[0] * size[1])),
  ])
  const phase = (k, n) =>
    2 * Math.PI * k.reduce((sum, part, axis) => sum + (part * n[axis]) / size[axis], 0)
  const turn = (Math.PI / 2) * (order[0] + order[1] + order[2])
  const response = new Float64Array(voxels.length)
  for (const k of indices.slice(1)) {
    const f = size.map(
      (length, axis) => (2 * ((k[axis] + (length >> 1)) % length)) / (length - 1) - 1,
    )
    const gain = f.reduce(
      (product, part, axis) => product * (part / Math.hypot(...f)) ** order[axis],
      (scale * simoncelliGain(1)(...f)) / voxels.length,
    )
    const [re, im] = [Math.cos, Math.sin].map((wave) =>
      indices.reduce((sum, n, at) => sum + voxels[at] * wave(-phase(k, n)), 0),
    )
    indices.forEach((n, at) => {
      response[at] += gain * (re * Math.cos(phase(k, n) - turn) - im * Math.sin(phase(k, n) - turn))
    })
  }
  return response
}

test.for([{ size: [6, 5, 4] }, { size: [7, 4, 5] }, { size: [15, 11, 2] }])(
  'half a spectrum of $size gives the whole transform',
  ({ size }) => {
    const image = generatedImage(size, [1, 1, 1])
    const orders = [
      [1, 0, 0],
      [0, 1, 1],
      [0, 2, 1],
    ]
    const choice = { use: 'riesz', of: 'simoncelli', orders, boundary: 'periodic' }
    const responses = [...applyFilter(choice, { image, box: wholeBox(image.grid) })]
    orders.forEach((order, n) => {
      expect(
        largestGap(responses[n].voxels, plainRiesz(image, order, Math.sqrt(n + 1))),
      ).toBeLessThan(1e-10)
    })
  },
)

test('mirroring the Laplacian gives the Riesz transform of the mirrored image', () => {
  const image = generatedImage([9, 6, 5], [1, 1.5, 2])
  const input = { image, box: wholeBox(image.grid) }
  const shape = { cutoffSigmas: 4, dimensions: 3, boundary: 'mirror' } as const
  const [{ voxels }] = applyFilter(
    { use: 'riesz', orders: [[1, 0, 0]], sigmaMm: 2, ...shape },
    input,
  )
  const transfer = { oddAxes: [0], gain: (x, y, z) => x / Math.hypot(x, y, z) || 0 }
  const [expected] = filterSpectrum(input, 3, 'mirror', [transfer], (box) =>
    laplacianOfGaussian({ image, box }, 2, shape),
  )
  expect(largestGap(voxels, expected)).toBeLessThan(1e-10)
})

test("the pyramid over a small box of a wide slice is the whole slice's", () => {
  const image = generatedImage([101, 96, 1], [1, 1, 1])
  const choice = { use: 'laplacian-pyramid' }
  const whole = [...applyFilter(choice, { image, box: wholeBox(image.grid) })]
  for (let x = 40; x < 48; x++) {
    const box = { start: [x, 85 - x, 0], size: [6, 9, 1] }
    const parts = [...applyFilter(choice, { image, box })]
    parts.forEach(({ voxels }, n) =>
      expect(largestGap(voxels, crop(whole[n], box).voxels)).toBeLessThan(1e-10),
    )
  }
})

test('filters that run in several groups give what each gives alone', () => {
  const image = generatedImage([90, 90, 90], [1, 1, 1])
  const input = { image, box: wholeBox(image.grid) }
  const part = { start: [84, 3, 85], size: [6, 5, 5] }
  const filters = Array.from({ length: 13 }, (_, n) => [
    [1, n, 2],
    [n % 3, 1, -1],
    [2, 1, n % 2],
  ])
  let n = 0
  for (const voxels of convolveEach(input, filters, 'mirror')) {
    const alone = convolve({ image, box: part }, filters[n++], 'mirror')
    expect(largestGap(crop({ grid: image.grid, voxels }, part).voxels, alone)).toBe(0)
  }
  expect(n).toBe(13)
})

test('the recursive LoG of a few scattered blocks is that of the whole image', () => {
  const image = generatedImage([23, 19, 17], [1, 1.5, 2])
  const box = wholeBox(image.grid)
  const choice = { use: 'pyradiomics-log', sigmaMm: [2] }
  const [{ voxels: whole }] = applyFilter(choice, { image, box })
  const corner = fc.tuple(...box.size.map((length) => fc.nat(length - 1)))
  const holds = fc.property(fc.array(fc.tuple(corner, fc.nat(6)), { maxLength: 5 }), (blocks) => {
    const { voxels: wanted } = drawn(image.grid, Uint8Array, (...at) =>
      blocks.some(([start, side]) =>
        at.every((n, axis) => n >= start[axis] && n <= start[axis] + side),
      ),
    )
    const [{ voxels }] = applyFilter(choice, { image, box, wanted })
    const read = (values) => values.filter((_, at) => wanted[at])
    expect(read(voxels)).toEqual(read(whole))
  })
  fc.assert(holds, { seed: 1, numRuns: 40 })
})
