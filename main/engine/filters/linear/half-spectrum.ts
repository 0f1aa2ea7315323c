import type { Box } from '../../image/box'
import type { Vec3 } from '../../image/volume'
import { Arena } from './arena'
import { type Complex, Fourier, startingAt, swapped } from './fourier'
import type { Gains } from './gains'

/** The values over a box, which may be written to `reuse`. */
export type Reader = (box: Box, reuse: Float64Array) => Float64Array

const slabSlices = 16

/** Copies rows of `width` values. Each array has its own step from one row to the next. */
function copyRows(
  from: Complex,
  fromStep: number,
  to: Complex,
  toStep: number,
  width: number,
  rows: number,
): void {
  for (let row = 0; row < rows; row++) {
    to.re.set(from.re.subarray(row * fromStep, row * fromStep + width), row * toStep)
    to.im.set(from.im.subarray(row * fromStep, row * fromStep + width), row * toStep)
  }
}

function weighRow(
  factors: Float64Array,
  re: Float64Array,
  im: Float64Array,
  at: number,
  { re: toRe, im: toIm }: Complex,
): void {
  for (let x = 0; x < factors.length; x++, at++) {
    const factor = factors[x]
    toRe[at] = factor * re[at]
    toIm[at] = factor * im[at]
  }
}

/**
 * The Fourier transform of a real array, for filtering one part of it. Only the frequencies of x
 * from 0 up are kept, as the others are their conjugates. They are stored with x fastest, then z,
 * then y, so that every pass works within a plane that fits the cache.
 */
export class HalfSpectrum {
  private readonly half: number
  private readonly arena: Arena
  private readonly fourier: Fourier
  private readonly slice: Complex
  private readonly plane: Complex
  private readonly spectrum: Complex
  /** The part's slices during the inverse transform. */
  private readonly kept: Complex

  constructor(
    private readonly size: Vec3,
    private readonly part: Box,
  ) {
    const [width, height, depth] = size
    const half = (width >> 1) + 1
    const lengths = [
      width * height,
      half * depth,
      half * height * depth,
      half * height * part.size[2],
    ]
    const [arena, space, ...arrays] = Arena.lease([
      Fourier.spaceFor(size),
      ...lengths.flatMap((length) => [length, length]),
    ])
    const pair = (n: number): Complex => ({ re: arrays[2 * n], im: arrays[2 * n + 1] })
    this.half = half
    this.arena = arena
    this.fourier = new Fourier(arena, size, space)
    this.slice = pair(0)
    this.plane = pair(1)
    this.spectrum = pair(2)
    this.kept = pair(3)
  }

  /** Takes in the array whose first voxel is at `start`. */
  transform(start: Vec3, read: Reader): void {
    const { half, fourier, slice, spectrum } = this
    const [width, height, depth] = this.size
    const area = width * height
    const reuse = new Float64Array(area * Math.min(slabSlices, depth))
    for (let first = 0; first < depth; first += slabSlices) {
      const count = Math.min(slabSlices, depth - first)
      const slab = read(
        { start: [start[0], start[1], start[2] + first], size: [width, height, count] },
        reuse.subarray(0, area * count),
      )
      for (let z = 0; z < count; z++) {
        slice.re.set(slab.subarray(z * area, (z + 1) * area))
        slice.im.fill(0)
        fourier.lines(0, slice, 1, height, width)
        fourier.lines(1, slice, width, half, 1)
        copyRows(slice, width, startingAt(spectrum, half * (first + z)), half * depth, half, height)
      }
    }
    for (let y = 0; y < height; y++)
      fourier.lines(2, startingAt(spectrum, y * half * depth), half, half, 1)
  }

  /** Writes the response over the part, undoing the transform only along the lines that reach it. */
  filter(gains: Gains, response: Float64Array): void {
    const { half, fourier, slice, plane, kept } = this
    const [width, height] = this.size
    const { start, size } = this.part
    const factors = new Float64Array(half)
    for (let y = 0; y < height; y++) {
      this.weighPlane(y, gains, factors)
      fourier.lines(2, swapped(plane), half, half, 1)
      const to = startingAt(kept, half * y)
      copyRows(startingAt(plane, half * start[2]), half, to, half * height, half, size[2])
    }
    const rows = startingAt(slice, width * start[1])
    const real = gains.isOdd ? rows.im : rows.re
    for (let z = 0; z < size[2]; z++) {
      const columns = startingAt(kept, half * height * z)
      fourier.lines(1, swapped(columns), half, half, 1)
      rows.re.fill(0, 0, width * size[1])
      rows.im.fill(0, 0, width * size[1])
      copyRows(startingAt(columns, half * start[1]), half, rows, width, half, size[1])
      fourier.lines(0, swapped(rows), 1, size[1], width)
      for (let y = 0, from = start[0]; y < size[1]; y++, from += width)
        response.set(real.subarray(from, from + size[0]), size[0] * (y + size[1] * z))
    }
  }

  release(): void {
    this.arena.release()
  }

  private weighPlane(y: number, gains: Gains, factors: Float64Array): void {
    const { half, plane, size } = this
    const { re, im } = startingAt(this.spectrum, y * half * size[2])
    for (let z = 0; z < size[2]; z++) {
      gains.writeRow(y, z, factors)
      weighRow(factors, re, im, z * half, plane)
    }
  }
}
