import { readBlock } from '../../image/block'
import { type Box, growBox } from '../../image/box'
import { type Vec3, vec3, type Volume, voxelCount } from '../../image/volume'
import type { FilterInput } from '../filter'
import { Arena } from '../linear/arena'
import { dericheFilters } from './deriche'

/** The recursive kernel's tail has fallen to about 1e-8 here, below ITK's own float32 rounding. */
export function margin(sigmaMm: number, spacingMm: Vec3): Vec3 {
  return vec3((axis) => Math.ceil((14 * sigmaMm) / spacingMm[axis]))
}

/** Addresses of the part of a sum that has no derivative yet, and of the parts that have one. */
interface Parts {
  readonly smooth: number
  readonly curved: number
}

/** The two filters along one axis, with the `recurse` loop's arguments from `stride` to `toColumn`. */
interface Pass extends Parts {
  readonly recurse: Arena['loops']['recurse']
  readonly layout: readonly number[]
}

function run(pass: Pass, from: number, weights: number, to: number, adds = 0, curvedTo = 0): void {
  pass.recurse(from, ...pass.layout, weights, to, adds, pass.curved, curvedTo)
}

function shifted({ smooth, curved }: Parts, bytes: number): Parts {
  return { smooth: smooth + bytes, curved: curved + bytes }
}

function readSlab(image: Volume, { start, size }: Box, row: number, slab: Float64Array): void {
  const box: Box = { start: [start[0], start[1] + row, start[2]], size: [size[0], 1, size[2]] }
  readBlock(image, box, 'nearest', slab)
}

function copyRows(from: Float64Array, stride: number, width: number, to: Float64Array): void {
  for (let row = 0, at = 0; at < to.length; row += stride) {
    for (let x = 0; x < width; x++) to[at++] = from[row + x]
  }
}

function filterSlabs(
  { image, box }: FilterInput,
  slab: Float64Array,
  z: Pass,
  afterZ: Parts,
  x: Pass,
  afterX: Parts,
  rowBytes: number,
): void {
  for (let row = 0; row < box.size[1]; row++) {
    const to = shifted(afterX, row * rowBytes)
    readSlab(image, box, row, slab)
    run(z, slab.byteOffset, z.smooth, afterZ.smooth, 0, afterZ.curved)
    run(x, afterZ.smooth, x.smooth, to.smooth, 0, to.curved)
    run(x, afterZ.curved, x.smooth, to.curved, 1)
  }
}

function filterSlices(
  y: Pass,
  afterX: Parts,
  sliceBytes: number,
  slice: Float64Array,
  size: Vec3,
  response: Float64Array,
): void {
  const area = size[0] * size[1]
  for (let n = 0; n < size[2]; n++) {
    const from = shifted(afterX, n * sliceBytes)
    run(y, from.smooth, y.curved, slice.byteOffset)
    run(y, from.curved, y.smooth, slice.byteOffset, 1)
    copyRows(slice, slice.length / size[1], size[0], response.subarray(n * area, (n + 1) * area))
  }
}

/**
 * σ² (D²x Gy Gz + Gx D²y Gz + Gx Gy D²z). Each x-z slab is filtered while it is in the cache, by two
 * passes that transpose it, and then each slice is filtered along y.
 */
export function recursiveLaplacian(
  { image, box, reuse }: FilterInput,
  sigmaMm: number,
): Float64Array {
  const read = growBox(box, margin(sigmaMm, image.grid.spacingMm), image.grid)
  const [wide, high, deep] = read.size
  const [width, height, depth] = box.size
  // Columns are filtered in pairs, so there is room for an even number of them.
  const even = width + (width % 2)
  const [arena, tables, states, slab, slice, ...arrays] = Arena.lease([
    3 * 32,
    16 * (Math.max(...box.size) + 1),
    wide * deep,
    even * height,
    ...[0, 1].map(() => (wide + 1) * depth),
    ...[0, 1].map(() => even * high * (depth + 1)),
  ])
  const [afterZ, afterX] = [0, 2].map((n) => ({
    smooth: arrays[n].byteOffset,
    curved: arrays[n + 1].byteOffset,
  }))
  const along = (axis: number, source: readonly number[], target: readonly number[]): Pass => {
    const table = tables.subarray(32 * axis)
    dericheFilters(sigmaMm / image.grid.spacingMm[axis]).forEach((value, n) =>
      table.fill(value, 2 * n, 2 * n + 2),
    )
    const span = [read.size[axis], box.start[axis] - read.start[axis], box.size[axis]]
    return {
      recurse: arena.loops.recurse,
      layout: [...source, ...span, table.byteOffset, states.byteOffset, ...target],
      ...shifted({ smooth: 8 * 12, curved: 8 * 22 }, table.byteOffset),
    }
  }
  const z = along(2, [8 * wide, wide], [8, 8 * depth])
  const x = along(0, [8 * depth, depth], [8, 8 * even * high])
  const y = along(1, [8 * even, width], [8 * even, 8])
  const response = reuse ?? new Float64Array(voxelCount(box))
  filterSlabs({ image, box: read }, slab, z, afterZ, x, afterX, 8 * even)
  filterSlices(y, afterX, 8 * even * high, slice, box.size, response)
  arena.release()
  return response
}
