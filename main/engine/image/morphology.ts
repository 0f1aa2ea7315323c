import { aroundAxis } from './block'
import { boundingBox, crop, growBox, uncrop } from './box'
import { components } from './components'
import { depthIn, distanceTo } from './distance'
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
  return nearMask(mask, [1, 1, 1], ({ grid, voxels }) => {
    const outside = complement(voxels)
    const { labels, sizes } = components({ grid, voxels: outside }, 'faces', sliceAxis)
    const open = new Uint8Array(sizes.length + 1)
    for (let axis = 0; axis < 3; axis++) {
      // A single slice has no edge along the axis that it lacks.
      if (axis === sliceAxis || grid.size[axis] === 1) continue
      const { inner, length } = aroundAxis(grid.size, axis)
      for (let first = 0; first < labels.length; first += inner * length) {
        for (let at = first; at < first + inner; at++)
          open[labels[at]] = open[labels[at + inner * (length - 1)]] = 1
      }
    }
    open[0] = 0
    return unlessOpen(labels, open, outside)
  })
}

function complement(voxels: Uint8Array): Uint8Array {
  const outside = new Uint8Array(voxels.length)
  for (let at = 0; at < voxels.length; at++) outside[at] = voxels[at] === 0 ? 1 : 0
  return outside
}

function unlessOpen(labels: Int32Array, open: Uint8Array, target: Uint8Array): Uint8Array {
  for (let at = 0; at < labels.length; at++) target[at] = 1 - open[labels[at]]
  return target
}
