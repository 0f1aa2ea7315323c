import { stretchesOf } from './labels'
import type { Vec3 } from './volume'

function addRuns(
  voxels: Uint8Array,
  start: number,
  end: number,
  width: number,
  height: number,
  runs: number[],
): void {
  for (let at = start; at < end;) {
    while (at < end && voxels[at] === 0) at++
    if (at === end) return
    const row = (at / width) | 0
    const first = at
    const rowEnd = Math.min((row + 1) * width, end)
    while (at < rowEnd && voxels[at] !== 0) at++
    runs.push(first - row * width, row % height, (row / height) | 0, at - first)
  }
}

/**
 * A mask's voxels as runs along x, in raster order. Each run is four numbers: its first voxel's x, y
 * and z, and its length.
 */
export function runsOf(voxels: Uint8Array, [width, height]: Vec3): Int32Array {
  const stretches = stretchesOf(voxels)
  const runs: number[] = []
  for (let n = 0; n < stretches.length; n += 2)
    addRuns(voxels, stretches[n], stretches[n + 1], width, height, runs)
  return new Int32Array(runs)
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
