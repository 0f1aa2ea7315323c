import { gaussianBlur } from '../filters/gaussian'
import { boundingBox, boxGrid } from '../image/box'
import { resampleNearest } from '../image/nearest'
import { type Mask, vec3, voxelVolumeMm3 } from '../image/volume'
import { countInside, subtract, unite } from '../regions/sets'

/** The area of a mask's surface, as the integral of its blurred gradient. Blurring removes the voxels' steps. */
function smoothAreaMm2(mask: Mask): number {
  const box = boundingBox(mask)
  if (!box) return 0
  const { spacingMm } = mask.grid
  const sigmaMm = Math.max(...spacingMm) / 2
  const margin = vec3((axis) => 2 + Math.ceil((3 * sigmaMm) / spacingMm[axis]))
  const padded = boxGrid(mask.grid, {
    start: vec3((axis) => box.start[axis] - margin[axis]),
    size: vec3((axis) => box.size[axis] + 2 * margin[axis]),
  })
  const { voxels } = gaussianBlur(resampleNearest(mask, padded), sigmaMm)
  const [row, slice] = [padded.size[0], padded.size[0] * padded.size[1]]
  let total = 0
  for (let at = slice; at < voxels.length - slice; at++) {
    const x = (voxels[at + 1] - voxels[at - 1]) / spacingMm[0]
    const y = (voxels[at + row] - voxels[at - row]) / spacingMm[1]
    const z = (voxels[at + slice] - voxels[at - slice]) / spacingMm[2]
    total += Math.sqrt(x * x + y * y + z * z) / 2
  }
  return total * voxelVolumeMm3(mask.grid)
}

/**
 * The mean thickness of a rim round a centre: 3V / (A + a + √(Aa)), from its volume and the areas of
 * its outer and inner surfaces. That is exact for a hollow ball, and is the radius of a solid one.
 */
export function rimThicknessMm(rim: Mask, centre: Mask): number {
  const volumeMm3 = countInside(rim) * voxelVolumeMm3(rim.grid)
  if (volumeMm3 === 0) return 0
  const [outer, inner] = [unite(rim, centre), subtract(centre, rim)].map(smoothAreaMm2)
  return (3 * volumeMm3) / (outer + inner + Math.sqrt(outer * inner))
}
