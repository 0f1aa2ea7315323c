import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { growRegion } from '../../../main/engine/editing/grow'
import { pack, unpack } from '../../../main/engine/editing/packing'
import { croppedLabel, paint, swap } from '../../../main/engine/editing/paint'
import { enclose, sweep } from '../../../main/engine/editing/shapes'
import { nearestIndex, sliceOf, stackOf } from '../../../main/engine/editing/slices'
import { snake } from '../../../main/engine/editing/snake'
import { threshold } from '../../../main/engine/editing/threshold'
import { betweenSlices, islandsOf } from '../../../main/engine/editing/tidy'
import { along, distance } from '../../../main/engine/editing/vectors'
import { indexToWorld } from '../../../main/engine/image/geometry'
import { resampleNearest } from '../../../main/engine/image/nearest'
import { planes } from '../../../main/engine/image/orient'
import { type Grid, type Mask, type Vec3, voxelCount } from '../../../main/engine/image/volume'
import { countInside, intersect } from '../../../main/engine/regions/sets'
import { rotation } from '../../../main/engine/registration/transform'
import { ballHead, centredGrid, inLesion, lesionMm, maskOf, sampled } from '../../support/ball-head'

const label = { value: 2, name: 'lesion', layer: 0 }
const blank = (grid: Grid) => ({
  grid,
  layers: [new Uint8Array(voxelCount(grid))],
  labels: [label],
})
const between = (min: number, max: number) =>
  fc.integer({ min: 100 * min, max: 100 * max }).map((n) => n / 100 + 0.00123)
const triple = (min: number, max: number) =>
  fc.tuple(between(min, max), between(min, max), between(min, max))
const obliqueGrid = triple(-3, 3).map((turn) =>
  centredGrid([19, 23, 7], [0.8, 0.9, 5], rotation(turn)),
)

function dice(drawn: Mask, truth: Mask) {
  const common = countInside(intersect(resampleNearest(drawn, truth.grid), truth))
  return (2 * common) / (countInside(drawn) + countInside(truth))
}

describe('painting', () => {
  it('marks just the voxels under a ball, in any plane of any oblique thick-slice grid', () => {
    const property = fc.property(
      obliqueGrid,
      triple(-9, 9),
      fc.constantFrom(...planes),
      (grid, pointMm, plane) => {
        const drawn = blank(grid)
        paint(drawn, sweep(stackOf(grid, plane), pointMm, pointMm, 4), label, 'add')
        const expected = sampled(grid, (centre) => (distance(centre, pointMm) <= 4 ? 2 : 0))
        expect([...drawn.layers[0]]).toEqual([...expected.voxels])
      },
    )
    fc.assert(property, { seed: 1, numRuns: 40 })
  })

  it('marks one voxel with the finest brush, and none beside the scan', () => {
    const grid = centredGrid([9, 9, 3], [1, 1, 5])
    const slice = sliceOf(stackOf(grid, 'axial'), 1)
    expect(countInside(sweep(slice, [0.4, 0.4, 0], [0.4, 0.4, 0], 0.1))).toBe(1)
    expect(countInside(sweep(slice, [30, 0, 0], [30, 0, 0], 2))).toBe(0)
  })

  it('adds over other labels, fills round them, erases only its own, and undoes and redoes', () => {
    const grid = centredGrid([3, 1, 1], [1, 1, 1])
    const everywhere = { grid, voxels: Uint8Array.of(1, 1, 1) }
    for (const [action, after] of [
      ['add', [2, 2, 2]],
      ['fill', [2, 1, 2]],
      ['erase', [0, 1, 0]],
    ] as const) {
      const drawn = { grid, layers: [Uint8Array.of(0, 1, 2)], labels: [label] }
      const change = paint(drawn, everywhere, label, action)
      for (const expected of [after, [0, 1, 2], after]) {
        expect([...drawn.layers[0]]).toEqual(expected)
        swap(drawn.layers, change)
      }
    }
  })

  it('fills a polygon, whichever way round and however far past the edge it is drawn', () => {
    const slice = centredGrid([21, 21, 1], [1, 1, 1])
    const corners: Vec3[] = [
      [-0.5, -2.5, 0],
      [50, -2.5, 0],
      [50, 2.5, 0],
      [3.5, 2.5, 0],
      [3.5, 6.5, 0],
      [-0.5, 6.5, 0],
    ]
    for (const outline of [corners, corners.toReversed(), [...corners, ...corners]]) {
      expect(countInside(enclose(slice, outline))).toBe(11 * 5 + 4 * 4)
    }
  })
})

describe('tidying', () => {
  const grid = centredGrid([41, 41, 9], [1, 1, 2])
  const inCone = ([x, y, z]: Vec3) => Math.hypot(x - 1.5 * z, y) <= 6 + z / 4

  it('interpolates a leaning cone from its two ends, which do not overlap', () => {
    const drawn = blank(grid)
    paint(
      drawn,
      maskOf(grid, (point) => inCone(point) && Math.abs(point[2]) === 8),
      label,
      'add',
    )
    paint(drawn, betweenSlices(croppedLabel(drawn, label)!, 'axial'), label, 'fill')
    expect(dice(croppedLabel(drawn, label)!, maskOf(grid, inCone))).toBeGreaterThan(0.95)
  })

  it('finds small islands, but never the largest piece', () => {
    const mask = maskOf(grid, (point) => inCone(point) || distance(point, [-18, 18, 8]) < 1.1)
    expect(countInside(islandsOf(mask, 11))).toBe(5)
    expect(countInside(islandsOf(mask, 10))).toBe(0)
    expect(countInside(islandsOf(mask, 1e9))).toBe(5)
  })
})

describe.each([
  ['bright', (value: number) => value],
  ['dark', (value: number) => value && 400 - value],
])('a %s lesion on an oblique scan', (_name, shade) => {
  const grid = centredGrid([110, 110, 30], [1.1, 1.1, 3], rotation([0.2, -0.15, 0.3]))
  const image = { grid, voxels: ballHead(grid).voxels.map(shade) }
  const truth = maskOf(grid, inLesion)

  it('is found by a threshold, and grown from a seed off its centre', () => {
    const ball = sweep(grid, lesionMm, lesionMm, 20)
    expect(dice(threshold(image, ball, [shade(300) - 20, shade(300) + 20]), truth)).toBe(1)
    const growth = { seedMm: along(lesionMm, [4, 0, 0]), reachMm: 30, tolerance: 0.5 }
    expect(dice(growRegion(image, grid, growth), truth)).toBeGreaterThan(0.95)
  })

  it('draws a snake in from a loose square', () => {
    const stack = stackOf(grid, 'axial')
    const [x, y, z] = nearestIndex(stack, lesionMm)
    const slice = sliceOf(stack, z)
    const square = [
      [-13, -13],
      [14, -13],
      [14, 14],
      [-13, 14],
    ].map(([dx, dy]) => indexToWorld(slice, [x + dx, y + dy, 0]))
    expect(
      dice(enclose(slice, snake(image, slice, square)), resampleNearest(truth, slice)),
    ).toBeGreaterThan(0.95)
  })
})

it('packs any frames and unpacks them as they were, from wherever their bytes begin', () => {
  const grid = centredGrid([3, 2, 4], [1, 1, 1])
  const frame = fc.array(fc.constantFrom(0, 0, 0, 0, 0, 0, 1.5, NaN), {
    minLength: 24,
    maxLength: 24,
  })
  const property = fc.property(fc.array(frame, { minLength: 1, maxLength: 3 }), (frames) => {
    const packed = pack(
      grid,
      frames.map((values) => Float32Array.from(values)),
    )
    const bytes = Buffer.concat([Buffer.of(7), packed.bytes]).subarray(1)
    expect(unpack({ ...packed, bytes }).map((voxels) => [...voxels])).toEqual(frames)
  })
  fc.assert(property, { seed: 1 })
})
