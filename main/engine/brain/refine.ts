import { gaussianBlur } from '../filters/gaussian'
import { boundingBox, type Box, boxGrid, growBox, uncrop, wholeBox } from '../image/box'
import { largestComponent } from '../image/components'
import { indexMap } from '../image/geometry'
import { fillHoles } from '../image/morphology'
import { resample, sourceBox } from '../image/resample'
import { type Grid, type Mask, vec3, type Volume, voxelCount } from '../image/volume'
import { thresholdMask, typicalRange, valuesWithin } from '../intensity/levels'
import { unite } from '../regions/sets'
import { shrink } from '../registration/working-copy'
import { argMax, median } from '../statistics/descriptive'
import { findEdges } from './edges'
import { displace, surfaceOf } from './surface'

const rounds = 2
const smoothingMm = 3

/** Beyond the edge found, so that the mask takes in the whole cortex and the CSF next to it. */
const marginMm = 1.5

/** At about 1 mm, with air at 0 even if the image has been rescaled. */
function fineCopy(image: Volume): Volume {
  const { grid, voxels } = shrink(image, 1)
  const [air] = typicalRange(voxels)
  for (let at = 0; at < voxels.length; at++) voxels[at] -= air
  return { grid, voxels }
}

/** The brightness of the brain near each point. It follows a bias field, but hardly a tumour. */
function tissueLevel(image: Volume, depth: Volume): Volume {
  const reachMm = 15
  const coarse = shrink(image, 4)
  const inside = thresholdMask(resample(depth, coarse.grid, 'linear', -1), 3)
  const typical = median(valuesWithin(coarse, inside))
  const held = coarse.voxels.map(
    (value, at) => inside.voxels[at] * Math.min(Math.max(value, 0.5 * typical), 1.3 * typical),
  )
  const weights = gaussianBlur(inside, reachMm).voxels
  const { grid, voxels } = gaussianBlur({ grid: coarse.grid, voxels: held }, reachMm)
  return { grid, voxels: voxels.map((sum, at) => sum / weights[at]) }
}

/** The part of a grid that holds the brain, with a voxel to spare on each side. */
function boxAround(depth: Volume, grid: Grid): Box {
  const inside = boundingBox(thresholdMask(depth, -marginMm))
  if (!inside) return wholeBox(grid)
  const around = boxGrid(depth.grid, growBox(inside, [1, 1, 1], depth.grid))
  return growBox(sourceBox(indexMap(around, grid), around, grid.size, 'linear', 0), [1, 1, 1], grid)
}

/** The depths are made for a few slices at a time, since they take eight bytes a voxel. */
const slabSlices = 16

/** A voxel of a thick slice is kept if about a quarter of it is inside. */
function rasterise(depth: Volume, grid: Grid): Mask {
  const thickest = argMax(grid.spacingMm)
  const insideAt = (offset: number): Mask => {
    const [width, height, slices] = grid.size
    const voxels = new Uint8Array(voxelCount(grid))
    for (let z = 0; z < slices; z += slabSlices) {
      const slab = boxGrid(grid, {
        start: vec3((axis) => (axis === 2 ? z : 0) + (axis === thickest ? offset : 0)),
        size: [width, height, Math.min(slabSlices, slices - z)],
      })
      const depths = resample(depth, slab, 'linear', -Infinity)
      voxels.set(thresholdMask(depths, -marginMm).voxels, width * height * z)
    }
    return { grid, voxels }
  }
  const quarter = (1 - Math.min(...grid.spacingMm) / grid.spacingMm[thickest]) / 4
  return quarter > 0.1 ? unite(insideAt(-quarter), insideAt(quarter)) : insideAt(0)
}

/** Moves the zero level of `prior`, a signed depth in mm on cubic voxels, on to the brain's edge. */
export function refineBrain(image: Volume, prior: Volume): Mask {
  const fine = fineCopy(image)
  const level = tissueLevel(fine, prior)
  let depth = prior
  for (let round = 0; round < rounds; round++) {
    const surface = surfaceOf(depth)
    depth = displace(surface, depth, findEdges(fine, level, depth, surface), smoothingMm)
  }
  const box = boxAround(depth, image.grid)
  const brain = fillHoles(largestComponent(rasterise(depth, boxGrid(image.grid, box))))
  return uncrop(brain.voxels, box, image.grid)
}
