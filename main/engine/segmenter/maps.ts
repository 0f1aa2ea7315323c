import { aroundAxis } from '../image/block'
import { type Vec3, voxelCount } from '../image/volume'
import { Workspace } from './kernel'

const modes = { blur: 0, dilate: 1, erode: 2 } as const

/** The most maps that are in use at one time. */
const maxMaps = 11

let kept: Workspace | undefined

/** Fast filters on float32 volumes of one size. A map lasts until the end of its scope. */
export class Maps {
  readonly count: number
  private readonly spare: Float32Array

  private constructor(
    readonly size: Vec3,
    private readonly space: Workspace,
  ) {
    this.count = voxelCount({ size })
    this.spare = this.take()
  }

  /**
   * The memory is reused by the next call, because allocating new pages takes longer than the
   * filters do.
   */
  static use<Result>(size: Vec3, work: (maps: Maps) => Result): Result {
    const byteCount = 4 * maxMaps * voxelCount({ size })
    // Pages that are never touched cost nothing, so there is room for any brain from the start.
    if (!kept || kept.byteCount < byteCount) kept = new Workspace(Math.max(byteCount, 2 ** 28))
    const space = kept
    return space.scope(() => work(new Maps(size, space)))
  }

  scope<Result>(work: () => Result): Result {
    return this.space.scope(work)
  }

  /** An uninitialised map. */
  take(): Float32Array {
    return this.space.floats(this.count)
  }

  load(values: ArrayLike<number>, to = this.take()): Float32Array {
    to.set(values)
    return to
  }

  /** Filters along one axis, with the neighbours that are `step` voxels away. */
  sweep(
    mode: keyof typeof modes,
    from: Float32Array,
    axis: number,
    step: number,
    to = this.take(),
  ): Float32Array {
    const { inner, length, outer } = aroundAxis(this.size, axis)
    const { sweep } = this.space.kernel
    sweep(to.byteOffset, from.byteOffset, inner * length, outer, inner * step, modes[mode])
    return to
  }

  /**
   * Filters along every axis, for each step in turn; `to` may be `from`. Steps that double make a
   * wide filter at the cost of a narrow one (the "à trous" scheme).
   */
  filter(
    mode: keyof typeof modes,
    from: Float32Array,
    steps: readonly number[],
    to = this.take(),
  ): Float32Array {
    return this.scope(() => {
      const other = this.take()
      for (const step of steps) {
        this.sweep(mode, this.sweep(mode, from, 0, step, this.spare), 1, step, other)
        from = this.sweep(mode, other, 2, step, to)
      }
      return to
    })
  }

  multiply(a: Float32Array, b: Float32Array, to = this.take()): Float32Array {
    this.space.kernel.multiply(to.byteOffset, a.byteOffset, b.byteOffset, this.count)
    return to
  }

  /** max(0, slope × value + intercept) */
  ramp(from: Float32Array, slope: number, intercept: number, to = this.take()): Float32Array {
    this.space.kernel.ramp(to.byteOffset, from.byteOffset, this.count, slope, intercept)
    return to
  }

  dot(a: Float32Array, b: Float32Array): number {
    return this.space.kernel.dot(a.byteOffset, b.byteOffset, this.count)
  }

  /**
   * The largest value that lies back along a direction, times `fade` at each step. The direction
   * must leave the row, and `fade` must be 0 at the ends of the rows and columns.
   */
  ray(from: Float32Array, fade: Float32Array, [x, y, z]: Vec3, to = this.take()): Float32Array {
    const offset = x + this.size[0] * (y + this.size[1] * z)
    this.space.kernel.ray(to.byteOffset, from.byteOffset, fade.byteOffset, this.count, offset)
    return to
  }
}
