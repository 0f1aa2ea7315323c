import { dot } from '../../engine/image/geometry'
import type { Grid, Vec3 } from '../../engine/image/volume'
import { FileError } from '../image/file-error'
import { along, gridFromAxes, norm, scaled } from '../image/grid-from-axes'
import { checkSize } from '../image/limits'
import { normalOf } from './frames'
import type { Slice } from './slices'
import { checkedInterval, differences, inTimeOrder, median } from './time-order'

export interface Layout {
  readonly grid: Grid
  /** By position along the third axis, then by time. */
  readonly positions: readonly (readonly Slice[])[]
  readonly secondsPerFrame: number | null
}

export const samePlaceMm = 0.02

/** How far rounding in the header may move a slice from its place on an even grid. */
export const slackMm = (spacingMm: number): number => samePlaceMm + 0.04 * spacingMm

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

function checkEven(path: string, heightsMm: readonly number[]): void {
  const gaps = differences(heightsMm)
  const usual = median(gaps)
  const mean = (heightsMm[gaps.length] - heightsMm[0]) / gaps.length
  if (heightsMm.every((mm, z) => Math.abs(mm - heightsMm[0] - z * mean) <= slackMm(mean))) return
  const worst = gaps.reduce(
    (at, gap, z) => (Math.abs(gap - usual) > Math.abs(gaps[at] - usual) ? z : at),
    0,
  )
  const mm = (value: number): string => `${Number(value.toFixed(2))} mm`
  const cause = gaps[worst] > 1.5 * usual ? 'a slice is missing' : 'the slices are unevenly spaced'
  throw new FileError(
    path,
    `${cause}: there is a gap of ${mm(gaps[worst])} between slices ${worst + 1} and ${worst + 2}, where the others are ${mm(usual)} apart. Export the whole series again.`,
  )
}

/**
 * A lost first or last slice leaves no gap, so only the header's count shows it. That count may take
 * in other echoes, time points or stacks, so it is believed only below twice the slices found.
 */
function checkCount(path: string, { statedCount = 0 }: Slice, count: number): void {
  if (statedCount <= count || statedCount >= 2 * count) return
  throw new FileError(
    path,
    `a slice is missing at one end: it has ${count} of the ${statedCount} that its header states. Export the whole series again.`,
  )
}

/** The step from slice to slice: along the normal, unless the stack leans. */
function sliceStep(path: string, positions: readonly Slice[][], normal: Vec3): Vec3 {
  const [[first]] = positions
  const last = positions.length - 1
  if (last === 0) return scaled(normal, Math.abs(first.thicknessMm || 1))
  checkEven(
    path,
    positions.map(([{ positionMm }]) => dot(positionMm, normal)),
  )
  const span = along(positions[last][0].positionMm, first.positionMm, -1)
  const leans = norm(along(span, normal, -dot(span, normal))) > 2 * slackMm(first.pixelMm[0])
  return leans ? scaled(span, 1 / last) : scaled(normal, dot(span, normal) / last)
}

/** Sets parallel slices on a grid by position and time, and refuses any gap in either. */
export function layOut(path: string, slices: readonly Slice[]): Layout {
  const normal = normalOf(slices[0])
  const groups = byPosition(slices, normal)
  const step = sliceStep(path, groups, normal)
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
  const size = [columns, rows, positions.length] as const
  checkSize(path, size, frameCount, 4)
  const grid = gridFromAxes(path, size, [...steps, step], positionMm, [...pixelMm, thicknessMm])
  const strays = (slice: Slice, z: number): boolean =>
    norm(along(along(slice.positionMm, positionMm, -1), step, -z)) >
    slackMm(grid.spacingMm[2]) + 2 * slackMm(pixelMm[0])
  if (positions.some((group, z) => group.some((slice) => strays(slice, z)))) {
    throw new FileError(
      path,
      'its slices are shifted against each other, so they form no volume. Export one series alone.',
    )
  }
  const [secondsPerFrame] = positions.map((group) => checkedInterval(path, group))
  return { grid, positions, secondsPerFrame }
}
