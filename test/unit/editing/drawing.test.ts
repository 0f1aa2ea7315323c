import { expect, it } from 'vitest'
import { drawSlice } from '../../../main/engine/editing/draw-slice'
import { markerOf } from '../../../main/engine/editing/slices'
import { maskSurface } from '../../../main/engine/editing/smooth-surface'
import { distance } from '../../../main/engine/editing/vectors'
import { determinant } from '../../../main/engine/image/geometry'
import { resampleNearest } from '../../../main/engine/image/nearest'
import { permuteGrid, planes } from '../../../main/engine/image/orient'
import { type Mat3, type Vec3, vec3 } from '../../../main/engine/image/volume'
import {
  ballHead,
  centredGrid,
  inLesion,
  lesionMm,
  lesionRadiusMm,
  maskOf,
} from '../../support/ball-head'

const grid = centredGrid([34, 38, 20], [4, 4, 6])
const orders: Vec3[] = [
  [0, 1, 2],
  [0, 2, 1],
  [1, 0, 2],
  [1, 2, 0],
  [2, 0, 1],
  [2, 1, 0],
]
const sizePx = 40

it('draws a left frontal lesion in the same place from all 48 orientations of a file', () => {
  const [head, lesion] = [ballHead(grid), maskOf(grid, inLesion)]
  const labels = [{ value: 1, name: 'lesion', layer: 0, colour: '#ff0000' }]
  // Which half of the picture, across and down: the patient's left is on the right, the face up or left.
  const halves = { axial: [1, 0], coronal: [1, 0], sagittal: [0, 0] }
  for (const order of orders) {
    for (let flips = 0; flips < 8; flips++) {
      const stored = permuteGrid(
        grid,
        order,
        vec3((axis) => (flips & (1 << axis) ? -1 : 1)),
      )
      const image = resampleNearest(head, stored)
      const segmentation = { grid, layers: [lesion.voxels], labels }
      for (const plane of planes) {
        const rgb = drawSlice({ image, segmentation, plane, sizePx })
        const pixels = Array.from({ length: sizePx ** 2 }, (_, at) => at)
        const bright = pixels.filter((at) => rgb[3 * at + 1] > 170)
        const outlined = pixels.filter((at) => rgb[3 * at] === 255 && rgb[3 * at + 1] === 0)
        for (const found of [bright, outlined]) {
          const middle = found[found.length >> 1]
          const half = [middle % sizePx, middle / sizePx].map((at) => Math.floor((2 * at) / sizePx))
          expect(half).toEqual(halves[plane])
        }
      }
    }
  }
})

it('names oblique directions as a PACS does', () => {
  expect(markerOf([-1, 0, 0])).toBe('R')
  expect(markerOf([0.5, -0.87, 0])).toBe('AL')
  expect(markerOf([0.1, 0, -0.99])).toBe('I')
})

it('wraps a ball in a closed surface that faces outwards', () => {
  const { positions, triangles } = maskSurface(
    maskOf(centredGrid([90, 70, 56], [1, 1, 1]), inLesion),
  )
  const corner = (n: number) => vec3((axis) => positions[3 * triangles[n] + axis])
  let volumeMm3 = 0
  let furthestMm = 0
  for (let n = 0; n < triangles.length; n += 3) {
    volumeMm3 += determinant([...corner(n), ...corner(n + 1), ...corner(n + 2)] as Mat3) / 6
    furthestMm = Math.max(furthestMm, Math.abs(distance(corner(n), lesionMm) - lesionRadiusMm))
  }
  expect(volumeMm3 / ((4 / 3) * Math.PI * lesionRadiusMm ** 3)).toBeCloseTo(1, 1)
  expect(furthestMm).toBeLessThan(1)
})
