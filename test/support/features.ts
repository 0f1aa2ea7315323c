import fc from 'fast-check'
import { expect } from 'vitest'
import { extractFeatures } from '../../main/engine/features/extract'
import { featureSettings } from '../../main/engine/features/settings'
import { Random } from '../../main/engine/statistics/random'
import { gridOf } from './generated-image'

/** Features by name. */
export function measure(input, settings = {}) {
  const { names, values } = extractFeatures(input, featureSettings.parse(settings))
  return Object.fromEntries(names.map((name, n) => [name, values[n]]))
}

/** Lists or records of numbers that agree, missing values included. */
export function expectClose(actual, expected, tolerance = 1e-9) {
  expect(Object.keys(actual).length).toBe(Object.keys(expected).length)
  const misses = Object.entries(expected).flatMap(([key, value]) => {
    const close = Math.abs(actual[key] - value) <= tolerance * Math.max(Math.abs(value), 1)
    return close || (Number.isNaN(value) && Number.isNaN(actual[key]))
      ? []
      : `${key}: ${actual[key]}, not ${value}`
  })
  expect(misses).toEqual([])
}

/** A volume whose voxels are a function of their x, y and z. */
export function drawn(grid, Voxels, valueAt) {
  const [width, height, depth] = grid.size
  const voxels = Voxels.from({ length: width * height * depth }, (_, at) =>
    Number(valueAt(at % width, Math.floor(at / width) % height, Math.floor(at / (width * height)))),
  )
  return { grid, voxels }
}

const side = (max) => fc.noBias(fc.integer({ min: 1, max }))

/** Synthetic regions, solid or sparse, whose whole values from 1 up are blotchy or noisy. */
export const anyRegion = fc
  .record({
    size: fc.tuple(side(19), side(7), side(6)),
    levels: fc.constantFrom(1, 2, 3, 8, 40, 300),
    density: fc.constantFrom(0.15, 0.6, 0.9, 1),
    seed: fc.nat(),
  })
  .map(({ size, levels, density, seed }) => {
    const random = new Random(seed)
    const grid = gridOf(size, [0.7, 1.1, 2.5])
    const mask = drawn(grid, Uint8Array, () => random.uniform() < density)
    mask.voxels[seed % mask.voxels.length] = 1
    return {
      image: drawn(grid, Int16Array, () => 1 + Math.floor(levels * random.uniform() ** 2)),
      mask,
    }
  })
