import { aroundAxis } from '../../image/block'
import type { Vec3 } from '../../image/volume'
import type { Arena } from './arena'

export interface Complex {
  readonly re: Float64Array
  readonly im: Float64Array
}

export function startingAt({ re, im }: Complex, at: number): Complex {
  return { re: re.subarray(at), im: im.subarray(at) }
}

/** Swapping the real and imaginary parts turns the forward transform into the inverse. */
export function swapped({ re, im }: Complex): Complex {
  return { re: im, im: re }
}

/** The next length that the transform is quick at: a power of two times a small odd number. */
export function quickLength(least: number): number {
  if (least === 1) return 1
  return Math.min(
    ...[1, 3, 5, 7, 9].map((odd) => odd * 2 ** Math.max(0, Math.ceil(Math.log2(least / odd)))),
  )
}

/** Discrete Fourier transforms of arrays of one size, held in an arena. */
export class Fourier {
  private readonly roots: Float64Array[] = []
  private readonly work: Float64Array

  /** `space` is an array of the arena, `spaceFor(size)` long. */
  constructor(
    private readonly arena: Arena,
    private readonly size: Vec3,
    space: Float64Array,
  ) {
    for (const length of size) {
      for (let n = 0; n < length; n++) {
        space.fill(Math.cos((2 * Math.PI * n) / length), 4 * n, 4 * n + 2)
        space.fill(-Math.sin((2 * Math.PI * n) / length), 4 * n + 2, 4 * n + 4)
      }
      this.roots.push(space)
      space = space.subarray(4 * length)
    }
    this.work = space
  }

  static spaceFor(size: Vec3): number {
    return 4 * (size[0] + size[1] + size[2]) + 8 * Math.max(...size)
  }

  /** For a single slice, `rows` says that all later rows are zero. */
  forward(values: Complex, rows?: number): void {
    for (const axis of [0, 1, 2]) this.along(axis, values, rows)
  }

  /** Unscaled. For a single slice, only the first `rows` rows are computed. */
  inverse(values: Complex, rows?: number): void {
    for (const axis of [2, 1, 0]) this.along(axis, swapped(values), rows)
  }

  /** Transforms `count` lines of an axis's length. Strides are in values. */
  lines(
    axis: number,
    { re, im }: Complex,
    stride: number,
    count: number,
    lineStride: number,
  ): void {
    const length = this.size[axis]
    if (length === 1) return
    const tables = [this.roots[axis].byteOffset, this.work.byteOffset]
    this.arena.loops.fourier(
      re.byteOffset,
      im.byteOffset,
      length,
      8 * stride,
      count,
      8 * lineStride,
      ...tables,
    )
  }

  private along(axis: number, values: Complex, rows?: number): void {
    const { inner, length, outer } = aroundAxis(this.size, axis)
    if (length === 1) return
    if (axis === 0) return this.lines(axis, values, 1, rows ?? outer, length)
    for (let at = 0; at < outer * length * inner; at += length * inner) {
      this.lines(axis, startingAt(values, at), inner, inner, 1)
    }
  }
}
