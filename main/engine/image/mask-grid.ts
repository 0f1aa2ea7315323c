import * as z from 'zod'
import { InputError } from '../input-error'
import type { Remedy } from '../message'
import {
  cornerIndices,
  headerRoundingVoxels,
  indexMap,
  indexToWorld,
  multiply,
  worldToIndex,
} from './geometry'
import { extent, sharesVoxels } from './place'
import { type Grid, identityDirection, type Mat3, type Vec3, vec3, voxelCount } from './volume'

/** All that a file's header says of where its voxels lie. */
export interface ImageGeometry {
  readonly grid: Grid
  /** NIfTI's two placements, where both are given and differ. `grid` is one of them. */
  readonly forms?: Readonly<Record<'qform' | 'sform', Grid>>
  /** Where DICOM slices were resampled: the position of each along the grid's third axis. */
  readonly acquiredSlices?: readonly number[]
}

export const maskPlacement = z
  .enum(['voxels', 'world', 'qform', 'sform'])
  .describe(
    "Where the headers leave a mask's place in doubt: lay it on the image voxel for voxel, or place it by its world coordinates, or by NIfTI's qform or sform.",
  )

export type MaskPlacement = z.output<typeof maskPlacement>

export interface PlacementRules {
  /** Used only where the headers leave doubt. */
  readonly placement?: MaskPlacement
  /** PyRadiomics' `geometryTolerance`: headers this close describe one grid. */
  readonly tolerance?: number
}

export interface SettledGrid {
  readonly grid: Grid
  readonly notes: readonly string[]
}

const sameSize = (a: Grid, b: Grid): boolean => a.size.every((n, axis) => n === b.size[axis])

const within = (a: readonly number[], b: readonly number[], most: number): boolean =>
  a.every((value, index) => Math.abs(value - b[index]) <= most)

/** As ITK compares two images: origin and spacing in units of the first spacing, and directions as they are. */
export function withinTolerance(mask: Grid, image: Grid, tolerance: number): boolean {
  const mm = tolerance * image.spacingMm[0]
  return (
    sameSize(mask, image) &&
    within(mask.originMm, image.originMm, mm) &&
    within(mask.spacingMm, image.spacingMm, mm) &&
    within(mask.direction, image.direction, tolerance)
  )
}

/**
 * Whether two grids have the same voxels to the nearest one, in any order or direction of the axes.
 * A shift of half a voxel has no nearest one, whichever way its header was rounded.
 */
export function coversSameVoxels(a: Grid, b: Grid): boolean {
  const isAtEnd = (index: number, axis: number): boolean =>
    [0, b.size[axis] - 1].some((end) => Math.abs(index - end) < 0.5 - headerRoundingVoxels)
  return (
    voxelCount(a) === voxelCount(b) &&
    cornerIndices(a).every((corner) => worldToIndex(b, indexToWorld(a, corner)).every(isAtEnd))
  )
}

/** What is left when an array is saved with no geometry. */
const hasBlankHeader = ({ spacingMm, originMm, direction }: Grid): boolean =>
  within(spacingMm, [1, 1, 1], 0) &&
  within(originMm, [0, 0, 0], 0) &&
  within(direction.map(Math.abs), identityDirection, 0)

/** Whether a mask may be the image's own array, saved with a wrong header. */
function mayBeSameArray(mask: Grid, image: Grid): boolean {
  const hasSameSpacing = within(mask.spacingMm, image.spacingMm, 1e-3)
  return sameSize(mask, image) && (hasSameSpacing || hasBlankHeader(mask) || hasBlankHeader(image))
}

/** The scan that a mask may have been drawn on, although its header puts it on none of them. */
export function displacedFrom(mask: Grid, scans: readonly ImageGeometry[]): Grid | undefined {
  if (scans.some(({ grid }) => coversSameVoxels(mask, grid))) return undefined
  return scans.find(({ grid }) => mayBeSameArray(mask, grid))?.grid
}

/** The grid that lies among the voxels of `to` as `grid` lies among those of `from`. */
function carried(grid: Grid, from: Grid, to: Grid): Grid {
  if (from === to) return grid
  if (withinTolerance(grid, from, 1e-3)) return to
  const { origin, steps } = indexMap(grid, from)
  const inWorld = (step: Vec3): Vec3 =>
    multiply(
      to.direction,
      vec3((axis) => step[axis] * to.spacingMm[axis]),
    )
  const axes = steps.map(inWorld)
  const spacingMm = vec3((axis) => Math.hypot(...axes[axis]))
  const row = (i: number): Vec3 => vec3((axis) => axes[axis][i] / spacingMm[axis])
  const direction: Mat3 = [...row(0), ...row(1), ...row(2)]
  return { size: grid.size, spacingMm, originMm: indexToWorld(to, origin), direction }
}

/** One way to pair a mask with a scan: each by one of its forms. */
interface Reading {
  readonly mask: Grid
  readonly image: Grid
  readonly scan: ImageGeometry
}

/** The form that Gyrus reads comes first. */
const formsOf = ({ grid, forms }: ImageGeometry): Grid[] => [
  grid,
  ...Object.values(forms ?? {}).filter((form) => !withinTolerance(form, grid, 0)),
]

function remedy(action: string, value: MaskPlacement): Remedy {
  return { action, setting: 'maskPlacement', value }
}

function elsewhere(name: string, mask: Grid, image: Grid): InputError {
  const centre = worldToIndex(
    image,
    indexToWorld(
      mask,
      vec3((axis) => mask.size[axis] / 2),
    ),
  )
  const isOutside = centre.some((index, axis) => index < 0 || index > image.size[axis])
  return new InputError(
    `${name} has the image's ${image.size.join(' × ')} voxels, but by its header it lies ${isOutside ? 'outside the image' : 'elsewhere'}: ` +
      `it covers ${extent([mask])}, and the image covers ${extent([image])}. It may have been saved without the image's position.`,
    remedy('If it was drawn on this image, take it voxel for voxel', 'voxels'),
    remedy('If its header is right, place it by its coordinates', 'world'),
  )
}

/**
 * Decides where a mask lies in the world of an exam's scans, and refuses where the headers leave
 * doubt. `name` stands for the mask in messages.
 */
export function settleMaskGrid(
  mask: ImageGeometry,
  scans: readonly ImageGeometry[],
  { placement, tolerance }: PlacementRules,
  name: string,
): SettledGrid {
  const close = scans.find(({ grid }) => tolerance && withinTolerance(mask.grid, grid, tolerance))
  if (close) return { grid: close.grid, notes: [] }
  if (scans.some(({ grid }) => coversSameVoxels(mask.grid, grid)))
    return { grid: mask.grid, notes: [] }
  const readings = scans.flatMap((scan) =>
    formsOf(mask).flatMap((own) => formsOf(scan).map((image) => ({ mask: own, image, scan }))),
  )
  const settle = ({ mask: own, image, scan }: Reading, how: string): SettledGrid => ({
    grid: carried(own, image, scan.grid),
    notes: own === mask.grid && image === scan.grid ? [] : [`${name} was placed by ${how}.`],
  })
  const matchingForm = 'the NIfTI form that it shares with the image, since qform and sform differ'
  const match = readings.find((reading) => coversSameVoxels(reading.mask, reading.image))
  if (match) return settle(match, matchingForm)

  const twin = displacedFrom(mask.grid, scans)
  if (twin && placement === 'voxels')
    return {
      grid: twin,
      notes: [`${name} was laid on the image voxel for voxel, not by its header.`],
    }
  if (twin && !placement) throw elsewhere(name, mask.grid, twin)

  // A cropped mask keeps the voxel centres of the form that it was drawn in.
  const fitting = readings.filter((reading) => sharesVoxels(reading.mask, reading.image))
  const possible = fitting.length > 0 ? fitting : readings
  const [first] = possible
  if (possible.length === 0 || placement === 'world') return { grid: mask.grid, notes: [] }
  const placed = possible.map(({ mask: own, image, scan }) => carried(own, image, scan.grid))
  if (placed.every((grid) => withinTolerance(grid, placed[0], 0.01)))
    return settle(first, matchingForm)
  if (placement === 'qform' || placement === 'sform') {
    const scan = possible.find((reading) => reading.scan.forms)?.scan ?? first.scan
    const [own, image] = [mask, scan].map(({ grid, forms }) => forms?.[placement] ?? grid)
    return settle({ mask: own, image, scan }, `the ${placement}`)
  }
  throw new InputError(
    `${name} could lie in two places: its NIfTI header or the image's has a qform and an sform that differ, and nothing shows which one it was drawn in.`,
    remedy("Use the qform, which is usually the scanner's", 'qform'),
    remedy('Use the sform, which FSL, SPM and nibabel read', 'sform'),
  )
}
