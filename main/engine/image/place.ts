import { InputError } from '../input-error'
import { boundingBox, crop } from './box'
import {
  cornerIndices,
  headerRoundingVoxels,
  indexMap,
  indexToWorld,
  sameGrid,
  worldToIndex,
} from './geometry'
import { halfUp, resampleNearest } from './nearest'
import { type Grid, type Mask, type Segmentation, type Volume } from './volume'

export interface Placement {
  /** True if the grids differ by more than flips, axis order and extent. */
  readonly resampled: boolean
  /** Notes for the user: the mask was resampled, or part of it was cut off. */
  readonly notes: readonly string[]
}

type Labels = Uint8Array | Uint16Array

/** Puts a mask on an image's grid, by world coordinates. `name` names the mask in messages. */
export function placeMask(
  mask: Mask,
  grid: Grid,
  name = 'The mask',
): Placement & { readonly mask: Mask } {
  const { layers, ...placement } = placeLayers(mask.grid, [mask.voxels], grid, name)
  return { ...placement, mask: { grid, voxels: layers[0] } }
}

export function placeSegmentation(
  segmentation: Segmentation,
  grid: Grid,
  name = 'The segmentation',
): Placement & { readonly segmentation: Segmentation } {
  const { layers, ...placement } = placeLayers(segmentation.grid, segmentation.layers, grid, name)
  return { ...placement, segmentation: { ...segmentation, grid, layers } }
}

function placeLayers<V extends Labels>(
  from: Grid,
  layers: readonly V[],
  grid: Grid,
  name: string,
): Placement & { readonly layers: readonly V[] } {
  if (sameGrid(from, grid)) return { layers, resampled: false, notes: [] }
  const drawn = layers.flatMap((voxels) => {
    const box = boundingBox({ grid: from, voxels })
    return box ? [crop({ grid: from, voxels }, box)] : []
  })
  const counts = drawn.map((part) => countOutside(part, grid))
  const total = counts.reduce((sum, count) => sum + count.total, 0)
  const outside = counts.reduce((sum, count) => sum + count.outside, 0)
  if (outside > total / 2) {
    throw new InputError(
      `${name} lies ${outside < total ? 'mostly ' : ''}outside the image: it covers ${extent(drawn.map((part) => part.grid))}, ` +
        `and the image covers ${extent([grid])}. Check that it was drawn on this image, or register the two first.`,
    )
  }
  const resampled = !sharesVoxels(from, grid)
  const notes = []
  if (resampled) {
    notes.push(
      `${name} is on another grid than the image (voxels of ${spacing(from)} against ${spacing(grid)}, or shifted or turned), ` +
        'so it was resampled by nearest neighbour.',
    )
  }
  if (outside > 0)
    notes.push(
      `${name} has ${outside} of its ${total} voxels outside the image; they were left out.`,
    )
  return {
    layers: layers.map((voxels) => resampleNearest({ grid: from, voxels }, grid).voxels),
    resampled,
    notes,
  }
}

/** Whether every voxel centre of one grid is a voxel centre of the other, or of its continuation. */
export function sharesVoxels(from: Grid, to: Grid): boolean {
  const whole = (index: number): boolean =>
    Math.abs(index - Math.round(index)) <= headerRoundingVoxels
  const unitSteps = indexMap(from, to).steps.every(
    (step) =>
      step.every(whole) && step.reduce((sum, part) => sum + Math.abs(Math.round(part)), 0) === 1,
  )
  return (
    unitSteps &&
    cornerIndices(from).every((corner) => worldToIndex(to, indexToWorld(from, corner)).every(whole))
  )
}

function countOutside(
  { grid, voxels }: Volume<Labels>,
  image: Grid,
): { total: number; outside: number } {
  const { origin, steps } = indexMap(grid, image)
  let total = 0
  let outside = 0
  for (let z = 0, at = 0; z < grid.size[2]; z++) {
    for (let y = 0; y < grid.size[1]; y++) {
      for (let x = 0; x < grid.size[0]; x++, at++) {
        if (voxels[at] === 0) continue
        total++
        for (let axis = 0; axis < 3; axis++) {
          const position =
            origin[axis] + x * steps[0][axis] + y * steps[1][axis] + z * steps[2][axis] + halfUp
          if (position >= 0 && position < image.size[axis]) continue
          outside++
          break
        }
      }
    }
  }
  return { total, outside }
}

export function extent(grids: readonly Grid[]): string {
  const corners = grids.flatMap((grid) =>
    cornerIndices(grid).map((corner) => indexToWorld(grid, corner)),
  )
  const ranges = ['x', 'y', 'z'].map((name, axis) => {
    const positions = corners.map((corner) => corner[axis])
    return `${name} ${Math.min(...positions).toFixed(1)} to ${Math.max(...positions).toFixed(1)}`
  })
  return `${ranges.join(', ')} mm`
}

function spacing({ spacingMm }: Grid): string {
  return `${spacingMm.map((mm) => Number(mm.toPrecision(4))).join(' × ')} mm`
}
