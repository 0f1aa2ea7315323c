import type { Volume } from '../image/volume'

/**
 * A volume's values at fractional voxel indices, stored as x, y and z in turn. Trilinear, and NaN
 * past the outer faces of the edge voxels.
 */
export function sampleLinear(
  { grid: { size }, voxels }: Volume,
  points: Float64Array,
  values: Float64Array = new Float64Array(points.length / 3),
): Float64Array {
  const lastX = size[0] - 1
  const lastY = size[1] - 1
  const lastZ = size[2] - 1
  const row = size[0]
  const slice = row * size[1]
  for (let n = 0; n < values.length; n++) {
    const x = points[3 * n]
    const y = points[3 * n + 1]
    const z = points[3 * n + 2]
    const isPast = x >= lastX + 0.5 || y >= lastY + 0.5 || z >= lastZ + 0.5
    if (isPast || !(x >= -0.5 && y >= -0.5 && z >= -0.5)) {
      values[n] = NaN
      continue
    }
    const i = x | 0
    const j = y | 0
    const k = z | 0
    const u = x > 0 ? x - i : 0
    const v = y > 0 ? y - j : 0
    const w = z > 0 ? z - k : 0
    const right = i < lastX ? 1 : 0
    const a = i + row * j + slice * k
    const b = j < lastY ? a + row : a
    const up = k < lastZ ? slice : 0
    const p = voxels[a] + u * (voxels[a + right] - voxels[a])
    const q = voxels[b] + u * (voxels[b + right] - voxels[b])
    const r = voxels[a + up] + u * (voxels[a + up + right] - voxels[a + up])
    const s = voxels[b + up] + u * (voxels[b + up + right] - voxels[b + up])
    const low = p + v * (q - p)
    values[n] = low + w * (r + v * (s - r) - low)
  }
  return values
}
