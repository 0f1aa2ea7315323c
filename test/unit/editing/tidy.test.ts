import { expect, test } from 'vitest'
import { histogramOf } from '../../../main/engine/editing/appearance'
import { changeBetween, paint, partToPaint, swap } from '../../../main/engine/editing/paint'
import { countStrayPieces, filledSlice, smoothed } from '../../../main/engine/editing/tidy'
import { distance } from '../../../main/engine/editing/vectors'
import { agreement } from '../../../main/engine/image/agreement'
import { countInside } from '../../../main/engine/regions/sets'
import { centredGrid, maskOf } from '../../support/ball-head'

const grid = centredGrid([41, 41, 41], [2, 2, 2])
const inBall = (point, centre = [0, 0, 0], radiusMm = 14) => distance(point, centre) < radiusMm

test('only small pieces that lie far from the rest are stray', () => {
  const pieces = [
    [[22, 0, 0], 3],
    [[-34, 0, 0], 3],
    [[0, 34, 0], 3],
    [[0, -34, 0], 6],
  ]
  const mask = maskOf(
    grid,
    (at) => inBall(at) || pieces.some(([centre, mm]) => inBall(at, centre, mm)),
  )
  expect(countStrayPieces(mask, 500, 15)).toBe(2)
})

test('smoothing takes a spur off a ball and fills a cleft in it', () => {
  const inSpur = ([x, y, z]) => x > 0 && x < 30 && y === 0 && z === 0
  const inCleft = ([x, y, z]) => x < -4 && y === 0 && z === 0
  const rough = maskOf(grid, (at) => (inBall(at) || inSpur(at)) && !inCleft(at))
  const smooth = smoothed(rough, 3)
  const at = (x: number) => smooth.voxels[20 + x / 2 + 41 * (20 + 41 * 20)]
  expect([at(-8), at(24)]).toEqual([1, 0])
  expect(agreement(smooth, maskOf(grid, inBall)).dice).toBeGreaterThan(0.97)
})

test('a tube is filled in the one slice that holds the cursor', () => {
  const tube = maskOf(grid, ([x, y]) => Math.max(Math.abs(x), Math.abs(y)) === 4)
  const filled = filledSlice(tube, 'axial', [0, 0, 6])
  expect([countInside(filled), filled.grid.originMm[2]]).toEqual([25, 6])
})

test('painting covers only the values that it may, and a change between states can be swapped in', () => {
  const row = centredGrid([3, 1, 1], [1, 1, 1])
  const layers = [Uint8Array.of(0, 1, 2)]
  const everywhere = { grid: row, voxels: Uint8Array.of(1, 1, 1) }
  const label = { value: 4, name: 'new', layer: 0 }
  const stroke = [
    { grid: row, layers, labels: [] },
    everywhere,
    label,
    'add',
    (held) => held !== 1,
  ] as const
  expect([...partToPaint(...stroke).voxels]).toEqual([1, 0, 1])
  paint(...stroke)
  expect([...layers[0]]).toEqual([4, 1, 4])
  swap(layers, changeBetween(Uint8Array.of(0, 1, 4), Uint8Array.of(2, 0, 4), 0))
  expect([...layers[0]]).toEqual([2, 0, 4])
})

test('a histogram leaves out the background, and its last bin takes all above', () => {
  expect(histogramOf(Int16Array.of(0, 0, 1, 4, 6, 50), [0, 10], 2)).toEqual([2, 2])
})
