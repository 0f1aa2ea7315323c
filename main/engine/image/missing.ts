import type { Vec3, Volume, Voxels } from './volume'

export function hasMissing(voxels: Voxels): boolean {
  if (!(voxels instanceof Float32Array || voxels instanceof Float64Array)) return false
  // `includes` boxes each value, and takes five times as long.
  for (let at = 0; at < voxels.length; at++) if (Number.isNaN(voxels[at])) return true
  return false
}

/** Writes the offsets of a voxel's face neighbours and returns how many there are. */
function faceNeighbours(at: number, size: Vec3, found: Int32Array): number {
  let count = 0
  for (let axis = 0, stride = 1; axis < 3; stride *= size[axis++]) {
    const position = Math.floor(at / stride) % size[axis]
    if (position > 0) found[count++] = at - stride
    if (position < size[axis] - 1) found[count++] = at + stride
  }
  return count
}

/**
 * Gives each NaN voxel the mean of its known neighbours, layer by layer inwards, so that a filter
 * or a spline neither spreads the gap nor sees an edge there.
 */
export function fillMissing({ grid, voxels: source }: Volume): Volume<Float64Array> {
  const voxels = new Float64Array(source)
  const queued = new Uint8Array(voxels.length)
  const around = new Int32Array(6)
  const enqueueAround = (at: number, queue: number[]): void => {
    for (let n = faceNeighbours(at, grid.size, around) - 1; n >= 0; n--) {
      if (queued[around[n]] || !Number.isNaN(voxels[around[n]])) continue
      queued[around[n]] = 1
      queue.push(around[n])
    }
  }
  const knownMean = (at: number): number => {
    let sum = 0
    let count = 0
    for (let n = faceNeighbours(at, grid.size, around) - 1; n >= 0; n--) {
      if (Number.isNaN(voxels[around[n]])) continue
      sum += voxels[around[n]]
      count++
    }
    return sum / count
  }
  let layer: number[] = []
  for (let at = 0; at < voxels.length; at++) {
    if (!Number.isNaN(voxels[at]) || Number.isNaN(knownMean(at))) continue
    queued[at] = 1
    layer.push(at)
  }
  while (layer.length > 0) {
    const means = layer.map(knownMean)
    const next: number[] = []
    layer.forEach((at, n) => (voxels[at] = means[n]))
    for (const at of layer) enqueueAround(at, next)
    layer = next
  }
  return { grid, voxels }
}
