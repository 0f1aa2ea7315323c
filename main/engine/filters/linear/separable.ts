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
  type Layout,
  listRuns,
  listSpans,
  type Rows,
  type Spans,
  spansOf,
  widened,
} from './row-spans'

/** The kernels along x, y and z of a separable filter. */
export type Separable = readonly [Kernel, Kernel, Kernel]

export function marginOf(filters: readonly Separable[]): Vec3 {
  return vec3((axis) => Math.max(...filters.map((kernels) => radiusOf(kernels[axis]))))
}

/** Filters run together in groups, whose responses hold up to this many values in all. */
const maxGroupValues = 2 ** 23

/** One kernel along one axis. */
interface Pass {
  readonly axis: number
  readonly kernel: Kernel
  readonly from: Float64Array
  readonly to: Float64Array
}

/** Where the passes read and write. `afterZ` is the block itself if no filter reaches along z. */
interface Stages {
  readonly block: Float64Array
  readonly afterZ: Float64Array
  readonly afterY: Float64Array
  readonly responses: readonly Float64Array[]
}

/** The passes of a group, in an order that lets filters share those that they have in common. */
function passesOf(group: readonly Separable[], stages: Stages): Pass[] {
  const { block, afterZ, afterY, responses } = stages
  const hasDepth = afterZ !== block
  const keys = group.map(([, y, z]) => JSON.stringify([z, y]))
  const order = [...keys.keys()].sort(
    (a, b) => Number(keys[a] > keys[b]) - Number(keys[a] < keys[b]),
  )
  const passes: Pass[] = []
  let last: Separable | undefined
  for (const n of order) {
    const [x, y, z] = group[n]
    const isNewZ = !sameKernel(z, last?.[2])
    if (isNewZ && hasDepth) passes.push({ axis: 2, kernel: z, from: block, to: afterZ })
    if (isNewZ || !sameKernel(y, last?.[1])) {
      const kernel = hasDepth ? y : y.map((weight) => z[0] * weight)
      passes.push({ axis: 1, kernel, from: afterZ, to: afterY })
    }
    passes.push({ axis: 0, kernel: x, from: afterY, to: responses[n] })
    last = group[n]
  }
  return passes
}

/** Writes a kernel as the `convolveRows` loop takes it, and returns its number of taps. */
function writeTaps(taps: Float64Array, kernel: Kernel, stride: number, margin: number): number {
  const offsets = asWords(taps)
  let count = 0
  kernel.forEach((weight, n) => {
    if (weight === 0) return
    taps[4 * count] = taps[4 * count + 1] = weight
    offsets[8 * count++ + 4] = 8 * stride * (margin + radiusOf(kernel) - n)
  })
  return count
}

/**
 * Yields each filter's response, which is valid only until the next. A slice goes through all the
 * passes of a group while it is in the cache, and each pass goes only as far along a row as the spans
 * need. `rowsAlongX` lists the rows of the last pass, given the layout of its source.
 */
function* convolveSlices(
  { image, box }: FilterInput,
  filters: readonly Separable[],
  boundary: Boundary,
  spans: Spans,
  rowsAlongX: (source: Layout) => Rows,
  responseLength: number,
): Generator<Float64Array> {
  const margin = marginOf(filters)
  const padded = padBox(box, margin)
  const area = padded.size[0] * padded.size[1]
  const inBlock: Layout = [padded.size[0], area]
  const inSlice: Layout = [padded.size[0], 0]
  const strides = [1, ...inBlock]
  const hasDepth = margin[2] > 0
  const rows = [
    rowsAlongX(inSlice),
    listSpans(widened(spans, margin[0], 0), hasDepth ? inSlice : inBlock, inSlice),
    ...(hasDepth ? [listSpans(widened(spans, margin[0], margin[1]), inBlock, inSlice)] : []),
  ]
  const fitting = Math.max(Math.floor(maxGroupValues / responseLength), 2)
  const groupSize = Math.min(fitting, filters.length)
  const tapsLength = 4 * (2 * Math.max(...margin) + 1)
  const [arena, taps, slice, afterY, block, ...arrays] = Arena.lease([
    3 * groupSize * tapsLength,
    area,
    area,
    voxelCount(padded),
    ...rows.map(({ list }) => Math.ceil(list.length / 2)),
    ...Array<number>(groupSize).fill(responseLength),
  ])
  const responses = arrays.slice(rows.length)
  const stages = { block, afterZ: hasDepth ? slice : block, afterY, responses }
  const prepare = ({ axis, kernel, from, to }: Pass, n: number): ((z: number) => void) => {
    const own = taps.subarray(n * tapsLength)
    const tapCount = writeTaps(own, kernel, strides[axis], margin[axis])
    const { firsts } = rows[axis]
    const [source, target, list, weights] = [from, to, arrays[axis], own].map(
      ({ byteOffset }) => byteOffset,
    )
    return (z) => {
      const count = firsts[z + 1] - firsts[z]
      arena.loops.convolveRows(source, target, list + 12 * firsts[z], count, weights, tapCount)
    }
  }
  try {
    rows.forEach(({ list }, axis) => asWords(arrays[axis]).set(list))
    readBlock(image, padded, boundary, block)
    for (let first = 0; first < filters.length; first += groupSize) {
      const group = filters.slice(first, first + groupSize)
      const passes = passesOf(group, stages).map(prepare)
      for (let z = 0; z < box.size[2]; z++) for (const pass of passes) pass(z)
      yield* responses.slice(0, group.length)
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
  const { box } = input
  const [width, height] = box.size
  const spans = spansOf(wantedRuns(input), box.size)
  const rows = (source: Layout): Rows => listSpans(spans, source, [width, width * height])
  for (const response of convolveSlices(input, filters, boundary, spans, rows, voxelCount(box)))
    yield response.slice()
}

/**
 * Yields each filter's response as a list of the wanted voxels. Each is valid only until the next.
 */
export function convolveWanted(
  input: FilterInput,
  filters: readonly Separable[],
  boundary: Boundary,
): Generator<Float64Array> {
  const { size } = input.box
  const runs = wantedRuns(input)
  const rows = (source: Layout): Rows => listRuns(runs, size[2], source)
  return convolveSlices(input, filters, boundary, spansOf(runs, size), rows, countVoxels(runs))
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
