import { type Grid, voxelCount } from '../image/volume'

/** Arrival times are sorted into buckets this wide, which is much quicker than a heap. */
const bucketMm = 0.25

export interface Spread {
  /** When the front reached each voxel, in millimetres of the easiest tissue. Infinity if never. */
  readonly arrival: Float32Array
  /** The time at which it had filled the volume that was asked for. */
  readonly end: number
}

/**
 * Spreads a front from some voxels until it has filled `count` more (Dijkstra's algorithm).
 * `resistanceAt` is at least 1, and Infinity for a barrier. The grid's outer voxels must be barriers.
 */
export function spread(
  grid: Grid,
  starts: readonly number[],
  count: number,
  resistanceAt: (voxel: number) => number,
): Spread {
  const [width, height] = grid.size
  const offsets: number[] = []
  const lengthsMm: number[] = []
  for (let n = 0; n < 27; n++) {
    const steps = [(n % 3) - 1, (Math.floor(n / 3) % 3) - 1, Math.floor(n / 9) - 1]
    // A step across a corner would slip through a thin sulcus.
    if (steps.every((step) => step === 0) || steps.every((step) => step !== 0)) continue
    offsets.push(steps[0] + width * (steps[1] + height * steps[2]))
    lengthsMm.push(Math.hypot(...steps.map((step, axis) => step * grid.spacingMm[axis])))
  }
  const arrival = new Float32Array(voxelCount(grid)).fill(Infinity)
  const resistance = new Float32Array(arrival.length)
  for (const voxel of starts) arrival[voxel] = 0
  const buckets: (number[] | undefined)[] = [[...starts]]
  let filled = -starts.length
  let bucket = 0
  for (; bucket < buckets.length && filled < count; bucket++) {
    for (const voxel of new Set(buckets[bucket])) {
      if (arrival[voxel] < bucket * bucketMm) continue
      filled++
      for (let n = 0; n < offsets.length; n++) {
        const next = voxel + offsets[n]
        resistance[next] ||= resistanceAt(next)
        const time = Math.fround(arrival[voxel] + lengthsMm[n] * resistance[next])
        if (time >= arrival[next]) continue
        arrival[next] = time
        ;(buckets[Math.floor(time / bucketMm)] ??= []).push(next)
      }
    }
  }
  return { arrival, end: bucket * bucketMm }
}
