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

/** One x-z plane of a box that lies within the image. */
function readSlab(
  { grid, voxels }: Volume,
  { start, size }: Box,
  y: number,
  slab: Float64Array,
): void {
  const area = grid.size[0] * grid.size[1]
  let from = start[0] + grid.size[0] * (start[1] + y) + area * start[2]
  for (let to = 0; to < slab.length; to += size[0], from += area) {
    slab.set(voxels.subarray(from, from + size[0]), to)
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
  const [arena, tables, states, slab, slice, ...arrays] = Arena.lease([
    3 * 32,
    16 * (Math.max(...box.size) + 1),
    wide * deep,
    width * height,
    ...[0, 1].map(() => wide * depth),
    ...[0, 1].map(() => width * high * depth),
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
  const x = along(0, [8 * depth, depth], [8, 8 * width * high])
  const y = along(1, [8 * width, width], [8 * width, 8])
  for (let row = 0; row < high; row++) {
    const to = shifted(afterX, 8 * width * row)
    readSlab(image, read, row, slab)
    run(z, slab.byteOffset, z.smooth, afterZ.smooth, 0, afterZ.curved)
    run(x, afterZ.smooth, x.smooth, to.smooth, 0, to.curved)
    run(x, afterZ.curved, x.smooth, to.curved, 1)
  }
  const response = reuse ?? new Float64Array(voxelCount(box))
  for (let n = 0; n < depth; n++) {
    const from = shifted(afterX, 8 * width * high * n)
    run(y, from.smooth, y.curved, slice.byteOffset)
    run(y, from.curved, y.smooth, slice.byteOffset, 1)
    response.set(slice, n * slice.length)
  }
  arena.release()
  return response
}
