import { stretchesOf } from './stretches'
import type { Vec3 } from './volume'

/** Four voxels inside a mask, read as one word. */
const fourInside = 0x01010101

/** Finds where the runs of a mask start and end, taking 16 or 4 voxels at a time while they are alike. */
export class RunFinder {
  private readonly words: DataView

  constructor(private readonly voxels: Uint8Array) {
    this.words = new DataView(voxels.buffer, voxels.byteOffset, voxels.length)
  }

  /** The first voxel from `at` on that is inside the mask, or `end` if there is none before it. */
  nextInside(at: number, end: number): number {
    const { voxels, words } = this
    for (; at + 16 <= end; at += 16) {
      const low = words.getInt32(at, true) | words.getInt32(at + 4, true)
      if ((low | words.getInt32(at + 8, true) | words.getInt32(at + 12, true)) !== 0) break
    }
    while (at + 4 <= end && words.getInt32(at, true) === 0) at += 4
    while (at < end && voxels[at] === 0) at++
    return at
  }

  nextOutside(at: number, end: number): number {
    const { voxels, words } = this
    while (at + 4 <= end && words.getInt32(at, true) === fourInside) at += 4
    while (at < end && voxels[at] !== 0) at++
    return at
  }
}

/**
 * A mask's voxels as runs along x, in raster order. Each run is four numbers: its first voxel's x, y
 * and z, and its length.
 */
export function runsOf(voxels: Uint8Array, [width, height]: Vec3): Int32Array {
  const finder = new RunFinder(voxels)
  let runs = new Int32Array(4096)
  let used = 0
  const stretches = stretchesOf(voxels)
  for (let n = 0; n < stretches.length; n += 2) {
    const last = stretches[n + 1]
    for (let at = stretches[n]; (at = finder.nextInside(at, last)) < last;) {
      if (used === runs.length) runs = doubled(runs)
      const row = (at / width) | 0
      const end = finder.nextOutside(at, (row + 1) * width)
      runs[used++] = at - row * width
      runs[used++] = row % height
      runs[used++] = (row / height) | 0
      runs[used++] = end - at
      at = end
    }
  }
  return runs.slice(0, used)
}

function doubled(numbers: Int32Array): Int32Array<ArrayBuffer> {
  const longer = new Int32Array(2 * numbers.length)
  longer.set(numbers)
  return longer
}

/** Every row of a box, as a run. */
export function wholeRows([width, height, depth]: Vec3): Int32Array {
  const runs = new Int32Array(4 * height * depth)
  for (let row = 0; row < height * depth; row++) {
    runs[4 * row + 1] = row % height
    runs[4 * row + 2] = Math.floor(row / height)
    runs[4 * row + 3] = width
  }
  return runs
}

export function countVoxels(runs: Int32Array): number {
  let count = 0
  for (let n = 3; n < runs.length; n += 4) count += runs[n]
  return count
}
