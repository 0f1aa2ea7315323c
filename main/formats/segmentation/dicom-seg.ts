import { along } from '../../engine/editing/vectors'
import { dot, worldToIndex } from '../../engine/image/geometry'
import { forEachLabelled } from '../../engine/image/labels'
import type { ImageGeometry } from '../../engine/image/mask-grid'
import type { Grid, Segmentation, Voxels } from '../../engine/image/volume'
import type { Dataset } from '../dicom/dataset'
import { areParallel, type Frame, framesOf, normalOf, pixelFormat, planeOf } from '../dicom/frames'
import { identityOf, withoutIdentity } from '../dicom/identity'
import { samePlaceMm, slackMm } from '../dicom/slice-spacing'
import { type FilePixels, readPixels } from '../dicom/pixels'
import { differences } from '../dicom/time-order'
import { FileError, truncated } from '../image/file-error'
import { axesOf, gridFromAxes, norm, scaled } from '../image/grid-from-axes'
import { checkSize } from '../image/limits'
import { acquiredSlicesOf } from './acquired-slices'
import { packSegments } from './pack-segments'

interface PlacedFrames {
  readonly grid: Grid
  /** Visits the grid index of a frame's pixel, once for each grid slice that the frame covers. */
  readonly place: (frame: number, pixel: number, visit: (index: number) => void) => void
}

/** Places frames that were drawn on tilted or uneven slices on the image's resampled grid. */
function followSlices(
  path: string,
  file: Dataset,
  frames: readonly Frame[],
  image: ImageGeometry,
): PlacedFrames | undefined {
  const { grid } = image
  const [width, height] = grid.size
  const { columns, rows } = pixelFormat(path, file)
  const [across, down] = axesOf(grid)
  const { sliceAt, covered } = acquiredSlicesOf(image, 2)
  const places = frames.flatMap((frame) => {
    const plane = planeOf(path, frame)
    const corner = worldToIndex(grid, plane.positionMm)
    const [x, y, slice] = [Math.round(corner[0]), Math.round(corner[1]), sliceAt(corner[2])]
    const isInside = x >= 0 && y >= 0 && x + columns <= width && y + rows <= height
    const fits =
      isInside && slice !== undefined && areParallel(plane, { ...plane, steps: [across, down] })
    return fits ? [covered(slice).map((z) => x + width * (y + height * z))] : []
  })
  if (places.length < frames.length) return undefined
  return {
    grid,
    place: (frame, pixel, visit) => {
      for (const start of places[frame])
        visit(start + (pixel % columns) + width * Math.floor(pixel / columns))
    },
  }
}

/** The even grid that the frames lie on. Empty slices are left out of the file. */
function placeFrames(
  path: string,
  file: Dataset,
  frames: readonly Frame[],
  imageGrid?: Grid,
): PlacedFrames {
  const planes = frames.map((frame) => planeOf(path, frame))
  const normal = normalOf(planes[0])
  const first = planes.reduce((low, plane) =>
    dot(plane.positionMm, normal) < dot(low.positionMm, normal) ? plane : low,
  )
  const offsets = planes.map(({ positionMm }) => along(positionMm, first.positionMm, -1))
  const heights = offsets.map((offset) => dot(offset, normal))
  const sorted = [...heights].sort((a, b) => a - b)
  const topMm = sorted[sorted.length - 1]
  const measures = frames[0]('PixelMeasuresSequence')
  const imageSteps = imageGrid ? axesOf(imageGrid) : []
  const spacingMm = [
    // Writers often copy the thickness into the spacing, so try the image's spacing first.
    ...imageSteps.filter((step) => Math.abs(dot(step, normal)) > 0.999 * norm(step)).map(norm),
    measures.number('SpacingBetweenSlices') ?? 0,
    measures.number('SliceThickness') ?? 0,
    differences(sorted).reduce(
      (least, gap) => (gap > samePlaceMm ? Math.min(least, gap) : least),
      topMm,
    ),
  ]
    .filter((mm) => mm > samePlaceMm)
    .find((mm) =>
      offsets.every(
        (offset, i) =>
          norm(along(offset, normal, -mm * Math.round(heights[i] / mm))) <= 2 * slackMm(mm),
      ),
    )
  if (!spacingMm || !planes.every((plane) => areParallel(plane, first))) {
    throw new FileError(
      path,
      'its frames do not lie on one even grid. Export it as .seg.nrrd or NIfTI.',
    )
  }
  const { columns, rows } = pixelFormat(path, file)
  const size = [columns, rows, Math.round(topMm / spacingMm) + 1] as const
  checkSize(path, size, 1, 1)
  const axes = [...first.steps, scaled(normal, spacingMm)] as const
  return {
    grid: gridFromAxes(path, size, axes, first.positionMm, [...first.pixelMm, spacingMm]),
    place: (frame, pixel, visit) =>
      visit(Math.round(heights[frame] / spacingMm) * columns * rows + pixel),
  }
}

function checkBinary(path: string, file: Dataset, values: Voxels): void {
  const full = file.binary('MaximumFractionalValue', 'uint16')
  if (values.some((value) => value !== 0 && value !== full)) {
    throw new FileError(
      path,
      'it holds probabilities, not labels. Threshold it, and export a binary segmentation.',
    )
  }
}

/** The runs of pixels with each value of a label map, as alternating starts and ends. */
function stretchesByValue(values: Voxels): Map<number, number[]> {
  const stretches = new Map<number, number[]>()
  for (let start = 0, end = 1; start < values.length; start = end++) {
    const value = values[start]
    while (end < values.length && values[end] === value) end++
    const own = stretches.get(value) ?? []
    if (own.push(start, end) === 2) stretches.set(value, own)
  }
  return stretches
}

export async function readDicomSeg(
  path: string,
  file: Dataset,
  image?: ImageGeometry,
): Promise<Segmentation> {
  const frames = framesOf(file)
  const { grid, place } =
    (image?.acquiredSlices && followSlices(path, file, frames, image)) ??
    placeFrames(path, file, frames, image?.grid)
  const { values, format } = (await readPixels([path]).next()).value as FilePixels
  const area = format.columns * format.rows
  if (values.length !== area * frames.length) throw truncated(path)
  const type = file.text('SegmentationType')
  if (type === 'FRACTIONAL') checkBinary(path, file, values)
  const isLabelMap = type === 'LABELMAP'
  const owners = frames.map((frame) =>
    frame('SegmentIdentificationSequence').binary('ReferencedSegmentNumber', 'uint16'),
  )
  const identity = identityOf(file)
  const stretches = isLabelMap ? stretchesByValue(values) : null
  const segments = file.items('SegmentSequence').map((item) => {
    const number = item.binary('SegmentNumber', 'uint16') ?? 0
    const trace = (visit: (index: number) => void): void => {
      if (stretches) {
        const own = stretches.get(number) ?? []
        for (let n = 0; n < own.length; n += 2)
          for (let at = own[n]; at < own[n + 1]; at++)
            place(Math.floor(at / area), at % area, visit)
        return
      }
      owners.forEach((owner, frame) => {
        if (owner !== number) return
        forEachLabelled(values.subarray(frame * area, (frame + 1) * area), (at) =>
          place(frame, at, visit),
        )
      })
    }
    return { number, name: withoutIdentity(item.text('SegmentLabel'), identity), trace }
  })
  const numbers = new Set<number | undefined>(segments.map(({ number }) => number))
  if (!isLabelMap && !owners.every((owner) => numbers.has(owner))) throw truncated(path)
  return packSegments(
    path,
    grid,
    segments.filter(({ number }) => !isLabelMap || number > 0),
  )
}
