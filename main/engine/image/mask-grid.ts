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

/** The geometry in a file's header. */
export interface ImageGeometry {
  readonly grid: Grid
  /** Set if a NIfTI file has both a qform and an sform, and they differ. `grid` is one of them. */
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
  /** Used only if the headers are ambiguous. */
  readonly placement?: MaskPlacement
  /** PyRadiomics' `geometryTolerance`: headers this close describe one grid. */
  readonly tolerance?: number
}

export interface ResolvedGrid {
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
 * Whether two grids have the same voxels to within half a voxel, in any axis order or direction. A
 * shift of exactly half a voxel never matches, however the header was rounded.
 */
export function coversSameVoxels(a: Grid, b: Grid): boolean {
  const isAtEnd = (index: number, axis: number): boolean =>
    [0, b.size[axis] - 1].some((end) => Math.abs(index - end) < 0.5 - headerRoundingVoxels)
  return (
    voxelCount(a) === voxelCount(b) &&
    cornerIndices(a).every((corner) => worldToIndex(b, indexToWorld(a, corner)).every(isAtEnd))
  )
}

/** Whether the grid has the default geometry of an array that was saved without any. */
const hasBlankHeader = ({ spacingMm, originMm, direction }: Grid): boolean =>
  within(spacingMm, [1, 1, 1], 0) &&
  within(originMm, [0, 0, 0], 0) &&
  within(direction.map(Math.abs), identityDirection, 0)

/** Whether the mask may have the same voxel array as the image, but a wrong header. */
function mayBeSameArray(mask: Grid, image: Grid): boolean {
  const hasSameSpacing = within(mask.spacingMm, image.spacingMm, 1e-3)
  return sameSize(mask, image) && (hasSameSpacing || hasBlankHeader(mask) || hasBlankHeader(image))
}

/**
 * If the mask's header matches no scan: the grid of a scan with the same array size, on which the
 * mask may have been drawn.
 */
export function displacedFrom(mask: Grid, scans: readonly ImageGeometry[]): Grid | undefined {
  if (scans.some(({ grid }) => coversSameVoxels(mask, grid))) return undefined
  return scans.find(({ grid }) => mayBeSameArray(mask, grid))?.grid
}

/**
 * Moves `grid` so that its position relative to `to` equals its old position relative to `from`.
 */
function moveWithGrid(grid: Grid, from: Grid, to: Grid): Grid {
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

/** One way to pair a mask with a scan: the qform or the sform of each. */
interface Pairing {
  readonly mask: Grid
  readonly image: Grid
  readonly scan: ImageGeometry
}

/** A file's possible grids. The grid that Gyrus uses by default is first. */
const formsOf = ({ grid, forms }: ImageGeometry): Grid[] => [
  grid,
  ...Object.values(forms ?? {}).filter((form) => !withinTolerance(form, grid, 0)),
]

function remedy(action: string, value: MaskPlacement): Remedy {
  return { action, setting: 'maskPlacement', value }
}

function misplacedMaskError(name: string, mask: Grid, image: Grid): InputError {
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
 * Decides a mask's grid relative to an exam's scans. Throws if the headers are ambiguous. `name`
 * names the mask in messages.
 */
export function resolveMaskGrid(
  mask: ImageGeometry,
  scans: readonly ImageGeometry[],
  { placement, tolerance }: PlacementRules,
  name: string,
): ResolvedGrid {
  const close = scans.find(({ grid }) => tolerance && withinTolerance(mask.grid, grid, tolerance))
  if (close) return { grid: close.grid, notes: [] }
  if (scans.some(({ grid }) => coversSameVoxels(mask.grid, grid)))
    return { grid: mask.grid, notes: [] }
  const pairings = scans.flatMap((scan) =>
    formsOf(mask).flatMap((maskGrid) =>
      formsOf(scan).map((image) => ({ mask: maskGrid, image, scan })),
    ),
  )
  const resolve = ({ mask: maskGrid, image, scan }: Pairing, how: string): ResolvedGrid => ({
    grid: moveWithGrid(maskGrid, image, scan.grid),
    notes: maskGrid === mask.grid && image === scan.grid ? [] : [`${name} was placed by ${how}.`],
  })
  const matchingForm = 'the NIfTI form that it shares with the image, since qform and sform differ'
  const match = pairings.find((pairing) => coversSameVoxels(pairing.mask, pairing.image))
  if (match) return resolve(match, matchingForm)

  const sameSizeGrid = displacedFrom(mask.grid, scans)
  if (sameSizeGrid && placement === 'voxels')
    return {
      grid: sameSizeGrid,
      notes: [`${name} was laid on the image voxel for voxel, not by its header.`],
    }
  if (sameSizeGrid && !placement) throw misplacedMaskError(name, mask.grid, sameSizeGrid)

  // A cropped mask has the same voxel centres as the form (qform or sform) that it was drawn in.
  const fitting = pairings.filter((pairing) => sharesVoxels(pairing.mask, pairing.image))
  const possible = fitting.length > 0 ? fitting : pairings
  const [first] = possible
  if (possible.length === 0 || placement === 'world') return { grid: mask.grid, notes: [] }
  const placed = possible.map(({ mask: maskGrid, image, scan }) =>
    moveWithGrid(maskGrid, image, scan.grid),
  )
  if (placed.every((grid) => withinTolerance(grid, placed[0], 0.01)))
    return resolve(first, matchingForm)
  if (placement === 'qform' || placement === 'sform') {
    const scan = possible.find((pairing) => pairing.scan.forms)?.scan ?? first.scan
    const [maskGrid, image] = [mask, scan].map(({ grid, forms }) => forms?.[placement] ?? grid)
    return resolve({ mask: maskGrid, image, scan }, `the ${placement}`)
  }
  throw new InputError(
    `${name} could lie in two places: its NIfTI header or the image's has a qform and an sform that differ, and nothing shows which one it was drawn in.`,
    remedy("Use the qform, which is usually the scanner's", 'qform'),
    remedy('Use the sform, which FSL, SPM and nibabel read', 'sform'),
  )
}
