import { type Box, growBox } from '../../image/box'
import { type Vec3, vec3, type Volume } from '../../image/volume'
import type { FilterInput } from '../filter'
import { Arena, asWords } from '../linear/arena'
import { dericheFilters } from './deriche'
import { Axis, stateCount } from './recursive-axis'
import { groupsOf, type WantedPlanes } from './wanted-planes'

/** The recursive kernel's tail has fallen to about 1e-8 here, below ITK's own float32 rounding. */
export function margin(sigmaMm: number, spacingMm: Vec3): Vec3 {
  return vec3((axis) => Math.ceil((14 * sigmaMm) / spacingMm[axis]))
}

const roundedUp = (count: number): number => 4 * Math.ceil(count / 4)

/** Writes whole numbers to an arena's array, and returns its address. */
function withWords(array: Float64Array, words: ArrayLike<number>): number {
  asWords(array).set(words)
  return array.byteOffset
}

/** The passes of one scale over one box. Addresses and strides are in bytes. */
class Passes {
  readonly arena: Arena
  /** The response at each wanted voxel, once every plane is finished. */
  readonly list: Float64Array
  private readonly x: Axis
  private readonly y: Axis
  private readonly z: Axis
  /** The strides of a slice as it is read, of its states along y, and of the condensed slice. */
  private readonly rawRow: number
  private readonly statesRow: number
  private readonly row: number
  private readonly sliceBytes: number
  private readonly raw: Float64Array
  private readonly statesY: Float64Array
  private readonly plane: number
  /** For each plane, its wanted columns in a slice and in the lines along z, as `moveRows` takes them. */
  private readonly spans: number[] = []
  /** The addresses of those spans, of each pass's stretches and of the wanted runs. */
  private readonly lists: Record<'spans' | 'alongX' | 'alongY' | 'alongZ' | 'runs', number>
  private readonly work: number
  private readonly slice: number
  private readonly statesZ: number
  /** After the passes along y and x: the part of the sum that has no derivative yet, and those that have one. */
  private readonly smoothY: number
  private readonly curvedY: number
  private readonly smoothX: number
  private readonly curvedX: number
  /** A slice or a plane of each, in the cache. The recursion waits for memory far longer than a copy does. */
  private readonly smooth: number
  private readonly curved: number

  constructor(
    private readonly image: Volume,
    box: Box,
    private readonly read: Box,
    private readonly wanted: WantedPlanes,
    sigmaMm: number,
  ) {
    const [width, height, depth] = box.size
    // Whole rows of the image are read, since one long copy is quicker than many short ones.
    const rawRow = image.grid.size[0]
    const row = stateCount + roundedUp(width)
    const sliceValues = row * (stateCount + roundedUp(height))
    let lineValues = 0
    for (let y = 0; y < height; y++) {
      const [left, count] = wanted.columnsOf(y)
      this.spans.push(left + width * y, lineValues, count)
      lineValues += count * (stateCount + depth)
    }
    const wholeLines = Array.from({ length: groupsOf(stateCount + width) }, () => [0, height])
    const lists = [this.spans, wanted.alongX, wholeLines.flat(), wanted.alongZ, wanted.runs]
    // Blocks of four and the forward run both read a few rows past the end.
    const [arena, list, raw, statesY, plane, statesZ, ...arrays] = Arena.lease([
      wanted.voxelCount,
      rawRow * (read.size[1] + 3),
      (rawRow + 4) * stateCount,
      width * depth,
      sliceValues * stateCount + 2 * row,
      ...vec3((axis) => Axis.tableLength(read.size[axis], box.size[axis])),
      8 * (Math.max(...box.size) + 8),
      sliceValues + 2 * row,
      ...[0, 1].map(() => (row + 2) * height),
      ...[0, 1].map(() => lineValues),
      ...[0, 1].map(() => width * Math.max(height, stateCount + depth + 2)),
      ...lists.map(({ length }) => Math.ceil(length / 2)),
    ])
    this.arena = arena
    this.list = list
    this.raw = raw
    this.statesY = statesY
    this.plane = plane.byteOffset
    this.statesZ = statesZ.fill(0).byteOffset
    this.rawRow = 8 * rawRow
    this.statesRow = 8 * (rawRow + 4)
    this.row = 8 * row
    this.sliceBytes = 8 * sliceValues
    const [spans, alongX, alongY, alongZ, runs] = arrays
      .slice(-lists.length)
      .map((array, n) => withWords(array, lists[n]))
    this.lists = { spans, alongX, alongY, alongZ, runs }
    ;[
      this.work,
      this.slice,
      this.smoothY,
      this.curvedY,
      this.smoothX,
      this.curvedX,
      this.smooth,
      this.curved,
    ] = arrays.slice(3).map(({ byteOffset }) => byteOffset)
    ;[this.x, this.y, this.z] = [0, 1, 2].map((axis) => {
      const filters = dericheFilters(sigmaMm / image.grid.spacingMm[axis])
      const first = box.start[axis] - read.start[axis]
      return new Axis(filters, read.size[axis], first, box.size[axis], arrays[axis])
    })
  }

  /** Condenses a slice of the part that is read, and filters it or adds it to a margin's states. */
  addSlice(n: number): void {
    const { z, slice, sliceBytes } = this
    this.condenseSlice(n)
    for (const { first, length, state, weights } of z.margins) {
      if (n < first || n >= first + length) continue
      const to = this.statesZ + sliceBytes * state
      const own = weights + 32 * (n - first)
      this.arena.loops.addProduct(to, sliceBytes, 4, sliceBytes / 8, slice, 0, own, 8, 32, 1)
    }
    if (n >= z.first && n < z.first + z.count) this.filterSlice(slice, stateCount + n - z.first)
  }

  /** Once every slice is added. */
  filterStates(): void {
    for (let n = 0; n < stateCount; n++) this.filterSlice(this.statesZ + this.sliceBytes * n, n)
  }

  /** Filters the wanted columns of an x-z plane along z, which completes them. */
  // prettier-ignore
  finishPlane(n: number): void {
    const { z, work, smooth, curved, lists, wanted: { firstRuns } } = this
    const { moveRows, recurse } = this.arena.loops
    const [left, count] = this.wanted.columnsOf(n)
    const first = 8 * this.spans[3 * n + 1]
    const bytes = 8 * count * (stateCount + z.count)
    this.arena.copy(this.smoothX + first, smooth, bytes)
    this.arena.copy(this.curvedX + first, curved, bytes)
    const stretches = lists.alongZ + 8 * groupsOf(this.x.count) * n
    const [to, line] = [this.plane + 8 * left, 8 * this.x.count]
    recurse(smooth, 8 * count, count, z.count, stretches, z.poles, work, line, 8, z.curved, to, 0, 0, 0)
    recurse(curved, 8 * count, count, z.count, stretches, z.poles, work, line, 8, z.smooth, to, 1, 0, 0)
    moveRows(this.plane, this.list.byteOffset, lists.runs + 12 * firstRuns[n], firstRuns[n + 1] - firstRuns[n], 0)
  }

  private condenseSlice(n: number): void {
    const { image, read, y, raw, rawRow, statesY, statesRow } = this
    const { size } = image.grid
    const start = read.start[0] + size[0] * (read.start[1] + size[1] * (read.start[2] + n))
    const end = start + size[0] * (read.size[1] - 1) + read.size[0]
    this.arena.copyIn(raw, image.voxels.subarray(start, end))
    statesY.fill(0)
    for (const { first, length, state, weights } of y.margins) {
      const to = statesY.byteOffset + statesRow * state
      const from = raw.byteOffset + rawRow * first
      this.arena.loops.addProduct(
        to,
        statesRow,
        4,
        read.size[0],
        from,
        rawRow,
        weights,
        8,
        32,
        length,
      )
    }
    this.condenseRows(statesY.byteOffset, statesRow, stateCount, this.slice)
    const rows = raw.byteOffset + rawRow * y.first
    this.condenseRows(rows, rawRow, y.count, this.slice + this.row * stateCount)
  }

  /** Makes some rows of the image into lines along x. */
  private condenseRows(from: number, stride: number, rows: number, to: number): void {
    const { x, row } = this
    const { addProduct, copyRows } = this.arena.loops
    copyRows(from + 8 * x.first, stride, rows, x.count, to, row)
    for (const { first, length, state, weights } of x.margins)
      addProduct(to + 8 * state, row, rows, 4, weights, 32, from + 8 * first, stride, 8, length)
  }

  /** Filters a condensed slice along y and x, into place `n` of the lines along z. Both passes transpose. */
  // prettier-ignore
  private filterSlice(from: number, n: number): void {
    const { x, y, row, work, smoothY, curvedY, smooth, curved, lists } = this
    const { moveRows, recurse } = this.arena.loops
    const line = 8 * y.count
    const width = 8 * x.count
    recurse(from, row, stateCount + x.count, y.count, lists.alongY, y.poles, work, 8, line, y.smooth, smoothY, 0, y.curved, curvedY)
    recurse(smoothY, line, y.count, x.count, lists.alongX, x.poles, work, 8, width, x.smooth, smooth, 0, x.curved, curved)
    recurse(curvedY, line, y.count, x.count, lists.alongX, x.poles, work, 8, width, x.smooth, curved, 1, 0, 0)
    moveRows(smooth, this.smoothX, lists.spans, y.count, n)
    moveRows(curved, this.curvedX, lists.spans, y.count, n)
  }
}

/**
 * σ² (D²x Gy Gz + Gx D²y Gz + Gx Gy D²z), as a list of the wanted voxels. The list is valid until the
 * generator ends.
 *
 * The margins are most of what is read, but the recursion needs only the states that they leave. So
 * each margin is first condensed to its four states, which the passes along the other axes filter like
 * any other values. Each slice is condensed and filtered along y and x while it is in the cache.
 */
export function* recursiveLaplacian(
  { image, box }: FilterInput,
  wanted: WantedPlanes,
  sigmaMm: number,
): Generator<Float64Array> {
  const read = growBox(box, margin(sigmaMm, image.grid.spacingMm), image.grid)
  const passes = new Passes(image, box, read, wanted, sigmaMm)
  try {
    for (let n = 0; n < read.size[2]; n++) passes.addSlice(n)
    passes.filterStates()
    for (let n = 0; n < box.size[1]; n++) passes.finishPlane(n)
    yield passes.list
  } finally {
    passes.arena.release()
  }
}
