import { dot } from '../../main/engine/image/geometry'
import {
  type Convention,
  markerOf,
  nearestIndex,
  type ScreenAxes,
  screenAxes,
  sliceOf,
  stackOf,
} from '../../main/engine/editing/slices'
import { along, between } from '../../main/engine/editing/vectors'
import type { Plane } from '../../main/engine/image/orient'
import type { Grid, Vec3 } from '../../main/engine/image/volume'
import type { Scene } from './scene'

/** In CSS pixels. */
export interface Size {
  readonly width: number
  readonly height: number
}

/** Which slice a pane shows, and where it lies on the screen. */
export interface PaneGeometry extends ScreenAxes, Size {
  readonly plane: Plane
  readonly stack: Grid
  readonly z: number
  readonly slice: Grid
  /** The point of the slice in the middle of the pane. */
  readonly centreMm: Vec3
  readonly mmPerPixel: number
}

/** Room round the scan for the side markers. */
const marginPixels = 44

export function paneGeometry(
  { grid, extentMm: [x, y, z], centreMm, cursorMm }: Scene,
  plane: Plane,
  size: Size,
  { zoom, convention }: { zoom: number; convention: Convention },
): PaneGeometry {
  const stack = stackOf(grid, plane)
  const index = nearestIndex(stack, cursorMm)[2]
  const slice = sliceOf(stack, index)
  const { right, up } = screenAxes(stack, plane, convention)
  const offset = between(slice.originMm, centreMm)
  // One scale for all three planes, so that sizes can be compared between them.
  const fit = Math.max(
    Math.max(x, y) / Math.max(size.width - marginPixels, 1),
    Math.max(y, z) / Math.max(size.height - marginPixels, 1),
  )
  return {
    ...size,
    plane,
    stack,
    z: index,
    slice,
    right,
    up,
    centreMm: along(along(slice.originMm, right, dot(offset, right)), up, dot(offset, up)),
    mmPerPixel: fit / zoom,
  }
}

export function toScreen(pane: PaneGeometry, pointMm: Vec3): [x: number, y: number] {
  const offset = between(pane.centreMm, pointMm)
  return [
    pane.width / 2 + dot(offset, pane.right) / pane.mmPerPixel,
    pane.height / 2 - dot(offset, pane.up) / pane.mmPerPixel,
  ]
}

export function toWorld(pane: PaneGeometry, x: number, y: number): Vec3 {
  const across = along(pane.centreMm, pane.right, (x - pane.width / 2) * pane.mmPerPixel)
  return along(across, pane.up, (pane.height / 2 - y) * pane.mmPerPixel)
}

export function markersOf({
  right,
  up,
}: ScreenAxes): Record<'left' | 'right' | 'top' | 'bottom', string> {
  const opposite = (direction: Vec3): Vec3 => between(direction, [0, 0, 0])
  return {
    left: markerOf(opposite(right)),
    right: markerOf(right),
    top: markerOf(up),
    bottom: markerOf(opposite(up)),
  }
}
