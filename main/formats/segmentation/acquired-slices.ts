import type { ImageGeometry } from '../../engine/image/mask-grid'

/** How far, in slices, a contour or a frame may lie from the slice that it was drawn on. */
export const maxOffPlane = 0.25

/**
 * The slices that the scanner acquired. They are the grid's slices, unless the scan was resampled.
 */
export interface AcquiredSlices {
  /** The number of the slice at a position along the grid's axis, if one lies there. */
  readonly sliceAt: (index: number) => number | undefined
  /** The slices of the grid that are nearer to this one than to any other. */
  readonly covered: (slice: number) => number[]
}

export function acquiredSlicesOf(
  { grid, acquiredSlices }: ImageGeometry,
  axis: number,
): AcquiredSlices {
  if (!acquiredSlices || axis !== 2) {
    return {
      sliceAt: (index) =>
        Math.abs(index - Math.round(index)) <= maxOffPlane ? Math.round(index) : undefined,
      covered: (slice) => [slice],
    }
  }
  const nearest = (index: number): number =>
    acquiredSlices.reduce(
      (best, at, slice) =>
        Math.abs(at - index) < Math.abs(acquiredSlices[best] - index) - 1e-6 ? slice : best,
      0,
    )
  const owners = Array.from({ length: grid.size[2] }, (_, z) => nearest(z))
  return {
    sliceAt: (index) =>
      Math.abs(acquiredSlices[nearest(index)] - index) <= maxOffPlane ? nearest(index) : undefined,
    covered: (slice) => [...owners.keys()].filter((z) => owners[z] === slice),
  }
}
