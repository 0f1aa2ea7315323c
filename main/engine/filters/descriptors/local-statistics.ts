import * as z from 'zod'
import { padBox, readBlock } from '../../image/block'
import type { Boundary } from '../../image/boundary'
import type { Vec3 } from '../../image/volume'
import { evenReach, filter, type FilterInput } from '../filter'
import { boundary, dimensions, oddWidth, plane } from '../params'
import { greyLevels, quantise, range, rangeOf, reachGiven } from './grey-levels'
import { mapWindows, windowed, windowedTitles, windowOffsets } from './windows'

interface Window {
  readonly windowVoxels: number
  readonly dimensions: number
  readonly boundary: Boundary
}

function windowParams(
  width: number,
): { windowVoxels: ReturnType<typeof oddWidth> } & typeof layout {
  return {
    windowVoxels: oddWidth(width, 'The width of the square or cube around each voxel.'),
    ...layout,
  }
}

const layout = { dimensions: dimensions(2), plane, boundary }

function radiusOf({ windowVoxels, dimensions }: Window): Vec3 {
  return evenReach(windowVoxels >> 1, dimensions)
}

function readWindows(
  input: FilterInput,
  window: Window,
): { values: Float64Array; offsets: Int32Array } {
  const radius = radiusOf(window)
  return {
    values: readBlock(input.image, padBox(input.box, radius), window.boundary),
    offsets: windowOffsets(input, radius),
  }
}

export const localSd = filter({
  id: 'local-sd',
  version: 1,
  titles: windowedTitles('local-sd', 'local SD'),
  doc: 'The standard deviation of the window around each voxel, with divisor n − 1.',
  params: z.strictObject(windowParams(9)),
  names: ({ windowVoxels, dimensions }) => [windowed('local-sd', windowVoxels, 9, dimensions)],
  reach: radiusOf,
  *apply(input, window) {
    const { values, offsets } = readWindows(input, window)
    const count = offsets.length
    yield mapWindows(input, radiusOf(window), (corner) => {
      // Measuring from the centre voxel keeps the sums small, and a flat window exactly 0.
      const centre = values[corner + offsets[count >> 1]]
      let sum = 0
      let squares = 0
      for (let n = 0; n < count; n++) {
        const value = values[corner + offsets[n]] - centre
        sum += value
        squares += value * value
      }
      return Math.sqrt((squares - (sum * sum) / count) / (count - 1))
    })
  },
})

export const localRange = filter({
  id: 'local-range',
  version: 1,
  titles: windowedTitles('local-range', 'local range'),
  doc: 'The highest minus the lowest intensity in the window around each voxel.',
  params: z.strictObject(windowParams(9)),
  names: ({ windowVoxels, dimensions }) => [windowed('local-range', windowVoxels, 9, dimensions)],
  reach: radiusOf,
  *apply(input, window) {
    const { values, offsets } = readWindows(input, window)
    yield mapWindows(input, radiusOf(window), (corner) => {
      let low = values[corner]
      let high = low
      for (let n = 1; n < offsets.length; n++) {
        const value = values[corner + offsets[n]]
        if (value < low) low = value
        if (value > high) high = value
      }
      return high - low
    })
  },
})

export const localEntropy = filter({
  id: 'local-entropy',
  version: 1,
  titles: windowedTitles('local-entropy', 'local entropy'),
  doc: 'The entropy, in bits, of the grey levels in the window around each voxel.',
  params: z.strictObject({ greyLevels: greyLevels(256), range, ...windowParams(9) }),
  names: ({ windowVoxels, dimensions }) => [windowed('local-entropy', windowVoxels, 9, dimensions)],
  reach: (params) => reachGiven(params.range, radiusOf(params)),
  *apply(input, params) {
    const { values, offsets } = readWindows(input, params)
    const levels = quantise(values, params.range ?? rangeOf(input.image.voxels), params.greyLevels)
    const count = offsets.length
    const terms = Float64Array.from(
      { length: count + 1 },
      (_, n) => n && (n / count) * Math.log2(count / n),
    )
    const counts = new Int32Array(params.greyLevels + 1)
    yield mapWindows(input, radiusOf(params), (corner) => {
      for (let n = 0; n < count; n++) counts[levels[corner + offsets[n]]]++
      let entropy = 0
      for (let n = 0; n < count; n++) {
        const level = levels[corner + offsets[n]]
        entropy += terms[counts[level]]
        counts[level] = 0
      }
      return entropy
    })
  },
})

export const dependence = filter({
  id: 'dependence',
  version: 1,
  titles: windowedTitles('dependence', 'local dependence'),
  doc: "Grey-level dependence: how many of a voxel's neighbours have its grey level, or one near it.",
  params: z.strictObject({
    greyLevels: greyLevels(64),
    range,
    tolerance: z
      .int()
      .min(0)
      .default(0)
      .describe('How many grey levels a neighbour may differ by and still count.'),
    ...windowParams(3),
  }),
  names: ({ windowVoxels, dimensions }) => [windowed('dependence', windowVoxels, 3, dimensions)],
  reach: (params) => reachGiven(params.range, radiusOf(params)),
  *apply(input, params) {
    const { values, offsets } = readWindows(input, params)
    const levels = quantise(values, params.range ?? rangeOf(input.image.voxels), params.greyLevels)
    yield mapWindows(input, radiusOf(params), (corner) => {
      const centre = levels[corner + offsets[offsets.length >> 1]]
      let alike = -1
      for (const offset of offsets)
        if (Math.abs(levels[corner + offset] - centre) <= params.tolerance) alike++
      return alike
    })
  },
})
