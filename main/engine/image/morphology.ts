import { boundingBox, crop, growBox, uncrop } from './box'
import { componentRuns } from './components'
import { depthIn, distanceTo } from './distance'
import { resampleNearest } from './nearest'
import { permuteGrid } from './orient'
import { type Mask, type Vec3, vec3 } from './volume'

/** Keeps a voxel at exactly the radius on one side of it, however its header rounded the spacing. */
const roundingMm = 1e-5

/** Works on the mask's bounding box and a margin, outside which the result must be empty. */
function nearMask(mask: Mask, margin: Vec3, work: (part: Mask) => Uint8Array): Mask {
  const tight = boundingBox(mask)
  if (!tight) return { grid: mask.grid, voxels: new Uint8Array(mask.voxels.length) }
  const box = growBox(tight, margin, mask.grid)
  return uncrop(work(crop(mask, box)), box, mask.grid)
}

function threshold(distances: Float64Array, radiusMm: number, beyond: boolean): Uint8Array {
  const kept = new Uint8Array(distances.length)
  for (let at = 0; at < kept.length; at++)
    if (distances[at] > radiusMm + roundingMm === beyond) kept[at] = 1
  return kept
}

/** Adds every voxel within a radius of the mask. With `sliceAxis`, within the same slice only. */
export function dilate(mask: Mask, radiusMm: number, sliceAxis?: number): Mask {
  const margin = vec3((axis) =>
    axis === sliceAxis ? 0 : Math.ceil(radiusMm / mask.grid.spacingMm[axis]),
  )
  return nearMask(mask, margin, (part) =>
    threshold(distanceTo(part, sliceAxis).voxels, radiusMm, false),
  )
}

/** Removes every voxel within a radius of the mask's outside. The image's edge erodes nothing. */
export function erode(mask: Mask, radiusMm: number, sliceAxis?: number): Mask {
  return nearMask(mask, [1, 1, 1], (part) =>
    threshold(depthIn(part, sliceAxis).voxels, radiusMm, true),
  )
}

/** Adds whatever cannot reach the image's edge through the faces of voxels outside the mask. */
export function fillHoles(mask: Mask, sliceAxis?: number): Mask {
  if (sliceAxis === 0) {
    // Components are joined from runs along x, and in these slices every run would be one voxel long.
    const turned = resampleNearest(mask, permuteGrid(mask.grid, [1, 0, 2], [1, 1, 1]))
    return resampleNearest(fillHoles(turned, 1), mask.grid)
  }
  return nearMask(mask, [1, 1, 1], ({ grid, voxels }) => {
    const { sizes, forEachRun } = componentRuns({ grid, voxels }, 'faces', sliceAxis, 'outside')
    const [width, height] = grid.size
    // A single slice has no edge along the axis that it lacks.
    const isAtEdge = (axis: number, first: number, last = first): boolean =>
      axis !== sliceAxis && grid.size[axis] > 1 && (first === 0 || last === grid.size[axis] - 1)
    const isOpen = new Uint8Array(sizes.length + 1)
    forEachRun((label, row, start, end) => {
      if (
        isAtEdge(0, start, end - 1) ||
        isAtEdge(1, row % height) ||
        isAtEdge(2, Math.floor(row / height))
      ) {
        isOpen[label] = 1
      }
    })
    const filled = voxels.fill(1)
    forEachRun((label, row, start, end) => {
      if (isOpen[label]) filled.fill(0, row * width + start, row * width + end)
    })
    return filled
  })
}
