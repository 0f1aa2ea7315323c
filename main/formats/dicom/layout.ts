import { along } from '../../engine/editing/vectors'
import { dot, worldToIndex } from '../../engine/image/geometry'
import type { ImageGeometry } from '../../engine/image/mask-grid'
import type { Vec3 } from '../../engine/image/volume'
import { FileError } from '../image/file-error'
import { gridFromAxes, norm, scaled } from '../image/grid-from-axes'
import { checkSize } from '../image/limits'
import { normalOf } from './frames'
import { enclosingGrid } from './resample-stack'
import {
  fittedSpacingMm,
  inMm,
  refuseMissingSlices,
  roundingMm,
  samePlaceMm,
  slackMm,
  unevennessMm,
} from './slice-spacing'
import type { Slice } from './slices'
import { checkedInterval, differences, inTimeOrder } from './time-order'

export interface Layout extends ImageGeometry {
  /** By position along the third axis, then by time. */
  readonly positions: readonly (readonly Slice[])[]
  readonly secondsPerFrame: number | null
  /** Set if the slices must be resampled: the index in the grid of each slice's first pixel. */
  readonly corners?: readonly Vec3[]
  /** Why the slices must be resampled. */
  readonly notes: readonly string[]
}

function byPosition(slices: readonly Slice[], normal: Vec3): Slice[][] {
  const positions: Slice[][] = []
  let lastMm = -Infinity
  const placed = slices.map((slice) => ({ slice, mm: dot(slice.positionMm, normal) }))
  for (const { slice, mm } of placed.sort((a, b) => a.mm - b.mm)) {
    if (mm - lastMm > samePlaceMm) positions.push([])
    positions[positions.length - 1].push(slice)
    lastMm = mm
  }
  return positions
}

/**
 * A missing first or last slice leaves no gap, so compare with the header's count. That count may
 * include other echoes, time points or stacks, so it is trusted only if it is under twice the
 * slices found.
 */
function checkCount(path: string, { statedCount = 0 }: Slice, count: number): void {
  if (statedCount <= count || statedCount >= 2 * count) return
  throw new FileError(
    path,
    `a slice is missing at one end: it has ${count} of the ${statedCount} that its header states. Export the whole series again.`,
  )
}

interface Spacing {
  readonly spacingMm: number
  readonly depth: number
  /** Present where the slices are uneven. */
  readonly note?: string
}

function spacingOf(path: string, slices: readonly Slice[], normal: Vec3): Spacing {
  const [first] = slices
  const depth = slices.length
  if (depth === 1) return { spacingMm: Math.abs(first.thicknessMm || 1), depth }
  const heightsMm = slices.map(({ positionMm }) =>
    dot(along(positionMm, first.positionMm, -1), normal),
  )
  const spanMm = heightsMm[depth - 1]
  const meanMm = spanMm / (depth - 1)
  const offMm = unevennessMm(heightsMm)
  if (offMm <= samePlaceMm) return { spacingMm: meanMm, depth }
  const errorMm = roundingMm(slices) * normal.reduce((sum, part) => sum + Math.abs(part), 0)
  if (offMm <= Math.min(errorMm, meanMm / 4))
    return { spacingMm: fittedSpacingMm(heightsMm, errorMm, first.thicknessMm), depth }
  if (offMm <= slackMm(meanMm)) return { spacingMm: meanMm, depth }
  refuseMissingSlices(path, slices, heightsMm)
  const gaps = differences(heightsMm).sort((a, b) => a - b)
  // Use the smallest gap, so that no slice is lost. Limit it, so that one unusually narrow gap does
  // not multiply the voxels.
  const steps = Math.round(spanMm / Math.max(gaps[0], gaps[gaps.length >> 2] / 2))
  const spacingMm = spanMm / steps
  const note = `Its slices are ${inMm(gaps[0])} to ${inMm(gaps[depth - 2])} apart, so it was resampled to even slices of ${inMm(spacingMm)} by linear interpolation.`
  return { spacingMm, depth: steps + 1, note }
}

/**
 * The angle in degrees between a stack's axis and its slices' normal. Refuses a stack that is not
 * straight.
 */
function tiltOf(
  path: string,
  positions: readonly Slice[][],
  normal: Vec3,
  spacingMm: number,
): number {
  const slices = positions.flat()
  const [first] = slices
  const offsetOf = ({ positionMm }: Slice): Vec3 => along(positionMm, first.positionMm, -1)
  const span = offsetOf(positions[positions.length - 1][0])
  const heightMm = dot(span, normal)
  const leanMm = norm(along(span, normal, -heightMm))
  const errorMm = Math.min(Math.sqrt(3) * roundingMm(slices), first.pixelMm[0] / 2)
  const toleranceMm = Math.max(2 * slackMm(first.pixelMm[0]), errorMm)
  const leans = leanMm > toleranceMm
  const direction = leans ? scaled(span, 1 / heightMm) : normal
  const strayMm = (offset: Vec3): number => norm(along(offset, direction, -dot(offset, normal)))
  if (slices.some((slice) => strayMm(offsetOf(slice)) > toleranceMm + slackMm(spacingMm))) {
    throw new FileError(
      path,
      'its slices are shifted against each other, so they form no volume. Export one series alone.',
    )
  }
  return leans ? (Math.atan2(leanMm, heightMm) * 180) / Math.PI : 0
}

/** Arranges parallel slices on a grid by position and time, and refuses a gap in either. */
export function layOut(path: string, slices: readonly Slice[]): Layout {
  const normal = normalOf(slices[0])
  const groups = byPosition(slices, normal)
  const { spacingMm, depth, note } = spacingOf(
    path,
    groups.map(([slice]) => slice),
    normal,
  )
  checkCount(path, slices[0], groups.length)
  const frameCount = groups.reduce((most, { length }) => Math.max(most, length), 0)
  const short = groups.findIndex(({ length }) => length < frameCount)
  if (short >= 0) {
    throw new FileError(
      path,
      `slice ${short + 1} has ${groups[short].length} images where others have ${frameCount}, so some are missing or repeated. Export the whole series again.`,
    )
  }
  const positions = groups.map((group) => inTimeOrder(path, group))
  const [[{ columns, rows, steps, positionMm, pixelMm, thicknessMm = 0 }]] = positions
  const axes = [...steps, scaled(normal, spacingMm)] as const
  const upright = gridFromAxes(path, [columns, rows, depth], axes, positionMm, [
    ...pixelMm,
    thicknessMm,
  ])
  const tilt = tiltOf(path, positions, normal, spacingMm)
  const positionsMm = positions.map(([slice]) => slice.positionMm)
  const grid = tilt ? enclosingGrid(upright, positionsMm) : upright
  checkSize(path, grid.size, frameCount, 4)
  const [secondsPerFrame] = positions.map((group) => checkedInterval(path, group))
  const tiltNote = `Its slices lean by ${Number(tilt.toFixed(1))}° (a gantry tilt), so it was resampled to an upright grid by linear interpolation.`
  const notes = [tilt ? tiltNote : [], note ?? []].flat()
  if (notes.length === 0) return { grid, positions, secondsPerFrame, notes }
  const corners = positionsMm
    .map((mm) => worldToIndex(grid, mm))
    .map(([x, y, z]): Vec3 => (tilt ? [x, y, z] : [0, 0, z]))
  return {
    grid,
    positions,
    secondsPerFrame,
    corners,
    acquiredSlices: corners.map(([, , z]) => z),
    notes,
  }
}
