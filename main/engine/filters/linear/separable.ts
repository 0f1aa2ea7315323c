import { padBox, readBlock } from '../../image/block'
import type { Boundary } from '../../image/boundary'
import { type Box, boxGrid, growBox } from '../../image/box'
import { type Vec3, vec3, voxelCount } from '../../image/volume'
import type { FilterInput } from '../filter'
import { Arena } from './arena'
import { type Kernel, radiusOf, sameKernel } from './kernel'

/** The kernels along x, y and z of a separable filter. */
export type Separable = readonly [Kernel, Kernel, Kernel]

export function marginOf(filters: readonly Separable[]): Vec3 {
  return vec3((axis) => Math.max(...filters.map((kernels) => radiusOf(kernels[axis]))))
}

/**
 * The response of each filter over the box. Passes go along z, then y, then x, and a filter reuses
 * those that it has in common with the one before it.
 */
export function* convolveEach(
  { image, box }: FilterInput,
  filters: readonly Separable[],
  boundary: Boundary,
  reuse?: Float64Array,
): Generator<Float64Array> {
  const margin = marginOf(filters)
  const padded = padBox(box, margin)
  const [width, height, depth] = box.size
  const [paddedWidth, paddedHeight] = padded.size
  const paddedArea = paddedWidth * paddedHeight
  const [arena, taps, block, alongZ, alongY, slice] = Arena.lease([
    4 * (2 * Math.max(...margin) + 1),
    voxelCount(padded),
    margin[2] > 0 ? paddedArea * depth : 0,
    paddedWidth * height * depth,
    width * height,
  ])
  const offsets = new Uint32Array(taps.buffer, taps.byteOffset, 2 * taps.length)
  const setTaps = (kernel: Kernel, axis: number, stride: number, gain = 1): number => {
    let count = 0
    kernel.forEach((weight, n) => {
      if (weight === 0) return
      taps[4 * count] = taps[4 * count + 1] = gain * weight
      offsets[8 * count++ + 4] = 8 * stride * (margin[axis] + radiusOf(kernel) - n)
    })
    return count
  }
  const pass = (
    from: number,
    to: Float64Array,
    tapCount: number,
    size: Vec3,
    row: number,
    area = 0,
  ): void =>
    arena.loops.convolve(from, to.byteOffset, taps.byteOffset, tapCount, ...size, 8 * row, 8 * area)
  try {
    readBlock(image, padded, boundary, block)
    let previous: Separable | undefined
    for (const kernels of filters) {
      const [x, y, z] = kernels
      const newZ = !sameKernel(z, previous?.[2])
      if (newZ && margin[2] > 0) {
        pass(
          block.byteOffset,
          alongZ,
          setTaps(z, 2, paddedArea),
          [paddedArea, depth, 1],
          paddedArea,
        )
      }
      if (newZ || !sameKernel(y, previous?.[1])) {
        const [from, gain] = margin[2] > 0 ? [alongZ, 1] : [block, z[0]]
        pass(
          from.byteOffset,
          alongY,
          setTaps(y, 1, paddedWidth, gain),
          [paddedWidth * height, depth, 1],
          paddedArea,
        )
      }
      const tapCount = setTaps(x, 0, 1)
      const response = reuse ?? new Float64Array(voxelCount(box))
      for (let n = 0; n < depth; n++) {
        pass(
          alongY.byteOffset + 8 * n * paddedWidth * height,
          slice,
          tapCount,
          [width, height, 1],
          paddedWidth,
        )
        response.set(slice, n * slice.length)
      }
      previous = kernels
      yield response
    }
  } finally {
    arena.release()
  }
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
  { image, box }: FilterInput,
  margin: Vec3,
  boundary: Boundary,
  stage: (input: FilterInput) => Float64Array,
): FilterInput {
  const wide: Box = boundary === 'periodic' ? padBox(box, margin) : growBox(box, margin, image.grid)
  return {
    image: { grid: boxGrid(image.grid, wide), voxels: stage({ image, box: wide }) },
    box: { start: vec3((axis) => box.start[axis] - wide.start[axis]), size: box.size },
  }
}
