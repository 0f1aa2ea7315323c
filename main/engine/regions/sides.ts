import * as z from 'zod'
import { leftOfMm, type Midline, type Plane, reflection, type Side } from '../brain/midline'
import { centreOfMassMm } from '../brain/centre'
import { dot, indexToWorld } from '../image/geometry'
import { resampleNearest } from '../image/nearest'
import { type Grid, type Mask, type Vec3, vec3 } from '../image/volume'
import { moveGrid, translation } from '../registration/transform'
import { regionKind, regionName } from './definition'
import { countInside, intersect, labelMask, subtract } from './sets'

const opposite = (side: Side): Side => (side === 'left' ? 'right' : 'left')

/** The part of a mask on one side of a plane. A voxel exactly on it counts as right. */
function onSide({ grid, voxels }: Mask, plane: Plane, side: Side): Mask {
  const kept = new Uint8Array(voxels.length)
  const leftMm = (index: Vec3): number => leftOfMm(plane, indexToWorld(grid, index))
  const first = leftMm([0, 0, 0])
  const step = vec3((axis) => leftMm(vec3((other) => Number(other === axis))) - first)
  const left = side === 'left'
  for (let z = 0, at = 0; z < grid.size[2]; z++) {
    for (let y = 0; y < grid.size[1]; y++) {
      const rowMm = first + y * step[1] + z * step[2]
      for (let x = 0; x < grid.size[0]; x++, at++) {
        if (rowMm + x * step[0] > 0 === left) kept[at] = voxels[at]
      }
    }
  }
  return { grid, voxels: kept }
}

/** The side on which a region's centre of mass lies; null for an empty region. */
export function sideOf(region: Mask, plane: Plane): Side | null {
  const centre = centreOfMassMm(region)
  return centre && (leftOfMm(plane, centre) > 0 ? 'left' : 'right')
}

/** The share of a region across the midline from its own centre of mass; NaN if it is empty. */
export function shareAcrossMidline(region: Mask, midline: Midline): number {
  const side = sideOf(region, midline)
  return side ? countInside(onSide(region, midline, opposite(side))) / countInside(region) : NaN
}

export const hemisphere = regionKind({
  id: 'hemisphere',
  version: 1,
  doc: 'The brain on one side of the estimated mid-sagittal plane.',
  needs: ['brain', 'midline'],
  params: {
    side: z
      .enum(['ipsilateral', 'contralateral', 'left', 'right'])
      .describe("Ipsilateral is the side of the whole segmentation's centre of mass, in 3D."),
  },
  compute: (scene, { side }) => {
    const midline = scene.midline()
    if (side === 'left' || side === 'right') return onSide(scene.brain(), midline, side)
    const { tumourSide } = midline
    if (!tumourSide)
      return { grid: scene.grid, voxels: new Uint8Array(scene.brain().voxels.length) }
    return onSide(
      scene.brain(),
      midline,
      side === 'ipsilateral' ? tumourSide : opposite(tumourSide),
    )
  },
})

/** The unit normal of a grid that is a single slice. */
function sliceNormal({ size, direction }: Grid): Vec3 | null {
  const axis = size.indexOf(1)
  return axis < 0 ? null : vec3((row) => direction[3 * row + axis])
}

/** In a single slice, the mirror is the line where the midline cuts it, and shifts stay in it. */
function withinGrid(grid: Grid, plane: Plane, shiftMm: Vec3): { plane: Plane; shiftMm: Vec3 } {
  const across = sliceNormal(grid)
  if (!across) return { plane, shiftMm }
  const flatten = (v: Vec3): Vec3 => vec3((axis) => v[axis] - dot(v, across) * across[axis])
  const flat = flatten(plane.normal)
  const length = Math.hypot(...flat)
  const normal = vec3((axis) => flat[axis] / length)
  const offsetMm = dot(normal, grid.originMm) - leftOfMm(plane, grid.originMm) / length
  return { plane: { normal, offsetMm }, shiftMm: flatten(shiftMm) }
}

export const mirror = regionKind({
  id: 'mirror',
  version: 1,
  doc:
    'A region reflected into the other hemisphere, as a sample of normal tissue. What then lies ' +
    'outside the brain, across the midline or in any label of the segmentation is trimmed away.',
  needs: ['brain', 'midline'],
  params: {
    of: regionName.describe('The region to reflect.'),
    shiftMm: z
      .tuple([z.number(), z.number(), z.number()])
      .default([0, 0, 0])
      .describe('Moves the reflection towards the left, the back and the top, before trimming.'),
  },
  sources: ({ of }) => [of],
  compute: (scene, params) => {
    const { grid, anatomy } = scene
    const region = scene.region(params.of)
    const side = sideOf(region, scene.midline())
    if (!side) return region
    const { plane, shiftMm } = withinGrid(
      grid,
      scene.midline(),
      vec3((axis) => params.shiftMm[axis] + (anatomy.mirrorShiftMm?.[axis] ?? 0)),
    )
    const source = moveGrid(grid, [translation(vec3((axis) => -shiftMm[axis])), reflection(plane)])
    const reflected = { grid, voxels: resampleNearest(region, source).voxels }
    const inBrain = intersect(onSide(reflected, plane, opposite(side)), scene.brain())
    return subtract(inBrain, labelMask(anatomy.segmentation))
  },
})
