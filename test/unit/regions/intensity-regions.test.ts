import { expect, test } from 'vitest'
import { adcOf } from '../../../main/engine/intensity/adc'
import { deriveRegions } from '../../../main/engine/regions/derive'
import { learnClusters } from '../../../main/engine/regions/habitat'
import { regionSettings } from '../../../main/engine/regions/settings'
import { Random } from '../../../main/engine/statistics/random'
import { centredGrid } from '../../support/ball-head'

const grid = centredGrid([8, 1, 1], [10, 10, 1])
const row = (...values) => ({ grid, voxels: Float32Array.of(...values) })
const scans = {
  adc: row(500, 700, 800, NaN, 2000, 500, 600, 900),
  flair: row(1, 1, 3, 3, 3, 1, 1, 3),
}

function derived(definition, labels = [1, 1, 1, 1, 1, 0, 0, 1]) {
  const segmentation = {
    grid,
    layers: [Uint8Array.from(labels)],
    labels: [{ value: 1, name: 'a', layer: 0 }],
  }
  const definitions = regionSettings.parse([
    { name: 'tumour', use: 'labels' },
    { name: 'own', ...definition },
  ])
  const { masks } = deriveRegions(definitions, { segmentation, scanOf: (name) => scans[name] })
  return masks.get('own').voxels.join('')
}

test('a threshold keeps values from its lower limit, and below its upper', () => {
  const range = { use: 'threshold', of: 'tumour', sequence: 'adc' }
  expect(derived({ ...range, below: 800 })).toBe('11000000')
  expect(derived({ ...range, from: 800 })).toBe('00101001')
  expect(() => derived({ ...range, from: 800, below: 700 })).toThrow(/keeps nothing/)
})

test('small islands are dropped, by volume or by their share of the largest', () => {
  expect(derived({ use: 'labels', leastIslandMl: 0.1 })).toBe('11111001')
  expect(derived({ use: 'labels', leastIslandMl: 0.11 })).toBe('11111000')
  expect(derived({ use: 'labels', leastIslandShare: 0.25 })).toBe('11111000')
})

test('a habitat holds the voxels nearest to its centre, in units of each spread', () => {
  const clusters = {
    spreads: [1000, 1],
    centres: [
      [500, 1],
      [2000, 3],
    ],
  }
  const habitat = { use: 'habitat', of: 'tumour', sequences: ['adc', 'flair'], count: 2, clusters }
  expect(derived({ ...habitat, number: 1 })).toBe('11000000')
  expect(derived({ ...habitat, number: 2 })).toBe('00101001')
  expect(() => derived({ ...habitat, number: 3 })).toThrow(/no habitat 3/)
})

test('clusters are found where they were planted, whatever the units', () => {
  const random = new Random(1)
  const planted = [
    [700, 0.2],
    [1000, 0.9],
    [2000, 0.3],
  ]
  const voxels = Array.from({ length: 900 }, (_, n) =>
    planted[n % 3].map((value, axis) => value + [50, 0.03][axis] * random.normal()),
  )
  learnClusters(voxels, 3, random).centres.forEach(([adc, other], n) => {
    expect(Math.abs(adc - planted[n][0])).toBeLessThan(10)
    expect(other).toBeCloseTo(planted[n][1], 1)
  })
})

test('ADC is the trace of several directions, and leaves out b-values that are too high', () => {
  const bValues = [0, 1000, 1000, 1000, 3000]
  const diffusivities = [0, 1700, 300, 400, 500]
  const frames = bValues.map((b, n) =>
    Float64Array.of(900 * Math.exp(-1e-6 * b * diffusivities[n]), 0, n ? 0 : 40),
  )
  const { voxels } = adcOf({ grid: centredGrid([3, 1, 1], [1, 1, 1]), frames }, bValues)
  expect([...voxels]).toEqual([expect.closeTo(800, 3), 0, NaN])
  expect(() => adcOf({ grid, frames: frames.slice(1, 3) }, [1000, 1000])).toThrow(
    /differ by at least/,
  )
})
