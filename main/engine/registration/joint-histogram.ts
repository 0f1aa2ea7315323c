import { base64 } from '../../../wasm/kernels/built/similarity'
import { foldRun, gather } from '../image/block'
import { type Volume, voxelCount } from '../image/volume'
import { instantiate } from '../kernel'
import type { Linear } from './transform'

/** Along each side of the histogram. The kernel has the same number. */
export const bins = 16

/** Counts how the levels at some points of a fixed image pair with those of a moving one. */
export class JointHistogram {
  private readonly countPairs: (...args: number[]) => void
  private readonly transform: Float64Array
  private readonly layout: Float64Array
  private readonly counts: Int32Array
  private readonly points: Float64Array
  private readonly image: Float32Array
  private readonly fixedBins: Uint8Array

  /** Levels run from 0 to 1, and a moving one may be NaN. */
  constructor(fixedLevels: Float64Array, moving: Volume) {
    const runs = moving.grid.size.map((length) => foldRun(0, length + 1, length, 'nearest'))
    const voxels = voxelCount({ size: [runs[0].length, runs[1].length, runs[2].length] })
    // The kernel takes points in pairs. The spare one of an odd number is NaN, and so outside.
    const count = 2 * Math.ceil(fixedLevels.length / 2)
    const [layoutAt, countsAt] = [96, 144]
    const pointsAt = countsAt + 4 * bins * bins
    const imageAt = pointsAt + 24 * count
    const binsAt = imageAt + 4 * voxels
    const [kernel, buffer] = instantiate<Record<'countPairs', () => void>>(base64, binsAt + count)
    this.countPairs = kernel.countPairs
    this.transform = new Float64Array(buffer, 0, 12)
    this.layout = new Float64Array(buffer, layoutAt, 5)
    this.layout.set(moving.grid.size.map((length) => length - 0.5))
    this.layout.set([4 * runs[0].length, 4 * runs[0].length * runs[1].length], 3)
    this.counts = new Int32Array(buffer, countsAt, bins * bins)
    this.points = new Float64Array(buffer, pointsAt, 3 * count).fill(NaN)
    this.image = new Float32Array(buffer, imageAt, voxels)
    this.image.set(gather(moving, runs))
    this.fixedBins = new Uint8Array(buffer, binsAt, count)
    this.fixedBins.set(fixedLevels.map((level) => Math.min(bins - 1, (level * bins) | 0)))
  }

  /** The points of the fixed levels, as x, y and z in turn. */
  setPoints(points: Float64Array): void {
    for (let n = 0; n < points.length / 3; n++) {
      const at = 6 * (n >> 1) + (n & 1)
      for (let axis = 0; axis < 3; axis++) this.points[at + 2 * axis] = points[3 * n + axis]
    }
  }

  /** A row for each fixed bin, valid until the next call. `toMoving` gives voxel indices. */
  count(toMoving: Linear): Int32Array {
    const { transform, layout, image, points, fixedBins, counts } = this
    transform.set(toMoving.matrix)
    transform.set(toMoving.offsetMm, 9)
    this.countPairs(
      transform.byteOffset,
      layout.byteOffset,
      image.byteOffset,
      layout[3],
      layout[4],
      points.byteOffset,
      fixedBins.byteOffset,
      fixedBins.length,
      counts.fill(0).byteOffset,
    )
    return counts
  }
}
