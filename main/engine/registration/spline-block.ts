import { base64 } from '../../../wasm/kernels/built/resampling'
import type { Box } from '../image/box'
import type { IndexMap } from '../image/geometry'
import { place } from '../image/overlap'
import type { Vec3, Volume } from '../image/volume'
import { instantiate } from '../kernel'

type Kernel = Record<'filterSlice' | 'filterAcross' | 'sampleLine', (...args: number[]) => void>

/** The voxels on each side of the block that the kernel fills by reflection. */
const border = 2

/** The kernel keeps its constants below these addresses. */
const lineAddress = 2048
const firstAddress = lineAddress + 32

const withBorder = (length: number): number => 4 * Math.ceil((length + 2 * border) / 4)

/** The cubic B-spline through one box of a volume at a time, in the SIMD kernel's memory. */
export class SplineBlock {
  private readonly kernel: Kernel
  private readonly row: number
  private readonly column: number
  private readonly coefficients: Float32Array
  private readonly scratch: Float32Array
  private readonly line: Float32Array
  private readonly values: Float32Array
  private readonly marks: Uint8Array
  private start: Vec3 = [0, 0, 0]

  /** Every box has the width and the height of `largest`, and at most its depth. */
  constructor(largest: Vec3, longestLine: number) {
    this.row = withBorder(largest[0])
    this.column = withBorder(largest[1])
    const slice = this.row * this.column
    const count = slice * (largest[2] + 2 * border)
    const marksAt = firstAddress + 4 * (count + slice + longestLine)
    const [kernel, buffer] = instantiate<Kernel>(base64, marksAt + count)
    this.kernel = kernel
    this.coefficients = new Float32Array(buffer, firstAddress, count)
    this.scratch = new Float32Array(buffer, firstAddress + 4 * count, slice)
    this.line = new Float32Array(buffer, lineAddress, 8)
    this.values = new Float32Array(buffer, firstAddress + 4 * (count + slice), longestLine)
    this.marks = new Uint8Array(buffer, marksAt, count)
  }

  /** The volume has no missing voxel. */
  load({ grid, voxels }: Volume, { start, size }: Box): void {
    const { kernel, row, column, coefficients, scratch, marks } = this
    const [width, height, depth] = size
    const slice = row * column
    marks.fill(0, slice * (depth + border))
    for (let z = 0, at = slice * border; z < depth; z++, at += slice) {
      coefficients.fill(0, at, at + slice)
      for (let y = 0; y < height; y++) {
        const from = start[0] + grid.size[0] * (start[1] + y + grid.size[1] * (start[2] + z))
        coefficients.set(voxels.subarray(from, from + width), at + row * (y + border) + border)
      }
      kernel.filterSlice(
        coefficients.byteOffset + 4 * at,
        marks.byteOffset + at,
        scratch.byteOffset,
        width,
        height,
        4 * row,
        4 * column,
      )
    }
    for (let y = 0; y < height + 2 * border; y++) {
      kernel.filterAcross(coefficients.byteOffset + 4 * row * y, depth, 4 * slice, 4 * row)
    }
    this.start = start
  }

  /**
   * The values at `count` voxels of another grid, from (x, y, z) along its row. They must lie in the
   * box. The result is valid until the next call.
   */
  sampleRow(map: IndexMap, x: number, y: number, z: number, count: number): Float32Array {
    const { row, column, start, line, values } = this
    for (let axis = 0; axis < 3; axis++) {
      line[axis] = place(map, axis, x, y, z) - start[axis] + border
      line[4 + axis] = map.steps[0][axis]
    }
    this.kernel.sampleLine(
      this.coefficients.byteOffset,
      this.marks.byteOffset,
      4 * row,
      4 * row * column,
      line.byteOffset,
      values.byteOffset,
      count,
    )
    return values.subarray(0, count)
  }
}
