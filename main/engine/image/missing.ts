import { resampleNearest } from './nearest'
import type { Vec3, Volume, Voxels } from './volume'

export function mayBeMissing(voxels: Voxels): boolean {
  return voxels instanceof Float32Array || voxels instanceof Float64Array
}

/** A finite value times 0 is 0, and any other is NaN, so their sum tells without a branch. */
function areFinite(voxels: Voxels): boolean {
  let sum = 0
  let at = 0
  for (const end = voxels.length - 3; at < end; at += 4) {
    sum += voxels[at] * 0 + voxels[at + 1] * 0 + (voxels[at + 2] * 0 + voxels[at + 3] * 0)
  }
  for (; at < voxels.length; at++) sum += voxels[at] * 0
  return sum === 0
}

/** A voxel that is NaN or infinite has no value. */
export function hasMissing(voxels: Voxels): boolean {
  return mayBeMissing(voxels) && !areFinite(voxels)
}

/** Sets a voxel to NaN where the same voxel of `source` is missing. */
export function blankMissing(voxels: Voxels, source: Voxels): void {
  for (let at = 0; at < voxels.length; at++) if (!Number.isFinite(source[at])) voxels[at] = NaN
}

/** Sets a voxel of `target` to NaN where the nearest voxel of `source` is missing. */
export function blankNearMissing({ grid, voxels }: Volume, source: Volume): void {
  // A mask is resampled, since it takes a quarter of the memory of the values, or less.
  const missing = new Uint8Array(source.voxels.length)
  for (let at = 0; at < missing.length; at++)
    if (!Number.isFinite(source.voxels[at])) missing[at] = 1
  const gaps = resampleNearest({ grid: source.grid, voxels: missing }, grid, 'nearest').voxels
  for (let at = 0; at < gaps.length; at++) if (gaps[at] !== 0) voxels[at] = NaN
}

/** The state bit that marks a queued voxel. The six lower bits are those of `neighbourBits`. */
const queued = 64

/** For each voxel, bit n is set where it has the neighbour at +z, −z, +y, −y, +x or −x. */
function neighbourBits([width, height, depth]: Vec3): Uint8Array {
  const pair = (index: number, length: number): number => +(index < length - 1) + 2 * +(index > 0)
  const states = new Uint8Array(width * height * depth)
  for (let z = 0, row = 0; z < depth; z++) {
    for (let y = 0; y < height; y++, row += width) {
      states.fill(pair(z, depth) + 4 * pair(y, height) + 48, row, row + width)
      states[row] -= 32
      states[row + width - 1] -= 16
    }
  }
  return states
}

/** The missing voxels of a volume, in layers by their distance from a known one. */
class Gaps {
  private readonly states: Uint8Array
  private readonly steps: Int32Array
  private readonly queue: Int32Array
  private end = 0

  constructor(
    private readonly voxels: Float64Array,
    size: Vec3,
  ) {
    const slice = size[0] * size[1]
    this.states = neighbourBits(size)
    this.steps = Int32Array.of(slice, -slice, size[0], -size[0], 1, -1)
    this.queue = new Int32Array(voxels.length)
  }

  fill(): void {
    this.findFirstLayer()
    const means = new Float64Array(this.voxels.length)
    for (let start = 0, end = this.end; start < end; start = end, end = this.end) {
      const layer = this.queue.subarray(start, end)
      this.survey(layer, means)
      for (let n = 0; n < layer.length; n++) this.voxels[layer[n]] = means[n]
    }
  }

  private findFirstLayer(): void {
    const { voxels, states, steps } = this
    for (let at = 0; at < voxels.length; at++) {
      if (!Number.isNaN(voxels[at])) continue
      for (let side = 0; side < 6; side++) {
        if (states[at] & (1 << side) && !Number.isNaN(voxels[at + steps[side]])) this.enqueue(at)
      }
    }
  }

  /** Writes the mean of each voxel's known neighbours, and queues its unknown ones. */
  private survey(layer: Int32Array, means: Float64Array): void {
    const { voxels, states, steps } = this
    for (let n = 0; n < layer.length; n++) {
      const at = layer[n]
      let sum = 0
      let count = 0
      for (let side = 0; side < 6; side++) {
        if (!(states[at] & (1 << side))) continue
        const value = voxels[at + steps[side]]
        if (Number.isNaN(value)) {
          this.enqueue(at + steps[side])
        } else {
          sum += value
          count++
        }
      }
      means[n] = sum / count
    }
  }

  private enqueue(at: number): void {
    if (this.states[at] & queued) return
    this.states[at] |= queued
    this.queue[this.end++] = at
  }
}

/**
 * Gives each missing voxel the mean of its known neighbours, layer by layer inwards, so that a filter
 * or a spline neither spreads the gap nor sees an edge there.
 */
export function fillMissing({ grid, voxels: source }: Volume): Volume<Float64Array> {
  const voxels = new Float64Array(source)
  blankMissing(voxels, source)
  new Gaps(voxels, grid.size).fill()
  return { grid, voxels }
}
