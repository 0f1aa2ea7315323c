import { padBox, readBlock } from '../../image/block'
import type { Boundary } from '../../image/boundary'
import { type Box, boxGrid, growBox } from '../../image/box'
import { countVoxels } from '../../image/runs'
import { type Vec3, vec3, voxelCount } from '../../image/volume'
import type { FilterInput } from '../filter'
import { wantedRuns } from '../wanted'
import { Arena, asWords } from './arena'
import { type Kernel, radiusOf, sameKernel } from './kernel'
import {
  countBySlice,
  type Layout,
  listRuns,
  listSpans,
  type Spans,
  spansOf,
  widened,
} from './row-spans'

/** The kernels along x, y and z of a separable filter. */
export type Separable = readonly [Kernel, Kernel, Kernel]

export function marginOf(filters: readonly Separable[]): Vec3 {
  return vec3((axis) => Math.max(...filters.map((kernels) => radiusOf(kernels[axis]))))
}

/** Passes are kept for later filters only in arrays of up to this many values in all. */
const maxKeptValues = 2 ** 23

/**
 * For each filter, the index of the array that holds its passes from z down to `axis`. If the same
 * passes recur in filters that are not adjacent, each distinct set gets a separate array.
 */
function slotsOf(filters: readonly Separable[], axis: number, length: number): number[] {
  const keys = filters.map((kernels) => JSON.stringify(kernels.slice(axis)))
  const kinds = [...new Set(keys)]
  const changes = keys.filter((key, n) => key !== keys[n - 1]).length
  const keepsAll = changes > kinds.length && kinds.length * length <= maxKeptValues
  return keys.map((key) => (keepsAll ? kinds.indexOf(key) : 0))
}

/** The pass along x, of `count` of its rows from the `first`. Returns the array that it wrote. */
type LastPass = (first: number, count: number) => Float64Array

/**
 * Makes each filter's passes along z and y, only as far along each row as the spans need. Filters
 * share the passes that they have in common. `rowsAlongX` lists the rows of the last pass, given the
 * layout of its source. They are written to an array of `targetLength`.
 */
function* upToLastPass(
  { image, box }: FilterInput,
  filters: readonly Separable[],
  boundary: Boundary,
  spans: Spans,
  rowsAlongX: (source: Layout) => Uint32Array,
  targetLength: number,
): Generator<LastPass> {
  const margin = marginOf(filters)
  const padded = padBox(box, margin)
  const [, height, depth] = box.size
  const [paddedWidth, paddedHeight] = padded.size
  const inBlock: Layout = [paddedWidth, paddedWidth * paddedHeight]
  const afterY: Layout = [paddedWidth, paddedWidth * height]
  const hasDepth = margin[2] > 0
  const rows = [
    rowsAlongX(afterY),
    listSpans(widened(spans, margin[0], 0), inBlock, afterY),
    hasDepth ? listSpans(widened(spans, margin[0], margin[1]), inBlock, inBlock) : [],
  ]
  const [lengthY, lengthZ] = [afterY[1] * depth, hasDepth ? inBlock[1] * depth : 0]
  const [slotsY, slotsZ] = [slotsOf(filters, 1, lengthY), slotsOf(filters, 2, lengthZ)]
  const [countY, countZ] = [slotsY, slotsZ].map((slots) => Math.max(...slots) + 1)
  const [arena, taps, block, target, ...arrays] = Arena.lease([
    4 * (2 * Math.max(...margin) + 1),
    voxelCount(padded),
    targetLength,
    ...rows.map(({ length }) => Math.ceil(length / 2)),
    ...Array<number>(countY).fill(lengthY),
    ...Array<number>(countZ).fill(lengthZ),
  ])
  const offsets = asWords(taps)
  const strides = [1, ...inBlock]
  /** Filters along one axis. The result is valid until the next pass. */
  const along = (
    axis: number,
    kernel: Kernel,
    from: Float64Array,
    to: Float64Array,
    gain = 1,
  ): LastPass => {
    let tapCount = 0
    kernel.forEach((weight, n) => {
      if (weight === 0) return
      taps[4 * tapCount] = taps[4 * tapCount + 1] = gain * weight
      offsets[8 * tapCount++ + 4] = 8 * strides[axis] * (margin[axis] + radiusOf(kernel) - n)
    })
    return (first, count) => {
      const list = arrays[axis].byteOffset + 12 * first
      arena.loops.convolveRows(
        from.byteOffset,
        to.byteOffset,
        list,
        count,
        taps.byteOffset,
        tapCount,
      )
      return to
    }
  }
  try {
    rows.forEach((list, axis) => asWords(arrays[axis]).set(list))
    readBlock(image, padded, boundary, block)
    const held = new Map<Float64Array, Separable>()
    for (const [n, kernels] of filters.entries()) {
      const [x, y, z] = kernels
      const alongY = arrays[3 + slotsY[n]]
      const alongZ = hasDepth ? arrays[3 + countY + slotsZ[n]] : block
      if (!sameKernel(z, held.get(alongY)?.[2]) || !sameKernel(y, held.get(alongY)?.[1])) {
        if (hasDepth && !sameKernel(z, held.get(alongZ)?.[2]))
          along(2, z, block, alongZ)(0, rows[2].length / 3)
        along(1, y, alongZ, alongY, hasDepth ? 1 : z[0])(0, rows[1].length / 3)
        held.set(alongY, kernels).set(alongZ, kernels)
      }
      yield along(0, x, alongY, target)
    }
  } finally {
    arena.release()
  }
}

/** The response of each filter over the box. */
export function* convolveEach(
  input: FilterInput,
  filters: readonly Separable[],
  boundary: Boundary,
): Generator<Float64Array> {
  const { size } = input.box
  const [width, height, depth] = size
  const spans = spansOf(wantedRuns(input), size)
  // The last pass is done one slice at a time, so the arena needs no extra array over the box.
  const rows = (source: Layout): Uint32Array => listSpans(spans, source, [width, 0])
  const counts = countBySlice(spans)
  for (const finish of upToLastPass(input, filters, boundary, spans, rows, width * height)) {
    const response = new Float64Array(voxelCount(input.box))
    for (let z = 0, first = 0; z < depth; first += counts[z++])
      if (counts[z] > 0) response.set(finish(first, counts[z]), z * width * height)
    yield response
  }
}

/**
 * Yields each filter's response as a list of the wanted voxels. Each is valid only until the next.
 */
export function* convolveWanted(
  input: FilterInput,
  filters: readonly Separable[],
  boundary: Boundary,
): Generator<Float64Array> {
  const runs = wantedRuns(input)
  const spans = spansOf(runs, input.box.size)
  const rows = (source: Layout): Uint32Array => listRuns(runs, source)
  for (const finish of upToLastPass(input, filters, boundary, spans, rows, countVoxels(runs)))
    yield finish(0, runs.length / 4)
}

export function convolve(input: FilterInput, kernels: Separable, boundary: Boundary): Float64Array {
  const [response] = convolveEach(input, [kernels], boundary)
  return response
}

/**
 * Runs a first stage of filtering wherever a second, of the given margin, will read, and returns
 * the second stage's input. The boundary then applies to each stage, as on a whole image.
 */
export function afterStage(
  { image, box, wanted }: FilterInput,
  margin: Vec3,
  boundary: Boundary,
  stage: (input: FilterInput) => Float64Array,
): FilterInput {
  const wide: Box = boundary === 'periodic' ? padBox(box, margin) : growBox(box, margin, image.grid)
  return {
    image: { grid: boxGrid(image.grid, wide), voxels: stage({ image, box: wide }) },
    box: { start: vec3((axis) => box.start[axis] - wide.start[axis]), size: box.size },
    wanted,
  }
}
