import { dot } from '../../engine/image/geometry'
import { forEachLabelled } from '../../engine/image/labels'
import type { Grid, Segmentation, Voxels } from '../../engine/image/volume'
import type { Dataset } from '../dicom/dataset'
import { areParallel, type Frame, framesOf, normalOf, pixelFormat, planeOf } from '../dicom/frames'
import { identityOf, withoutIdentity } from '../dicom/identity'
import { samePlaceMm, slackMm } from '../dicom/layout'
import { readPixels } from '../dicom/pixels'
import { differences } from '../dicom/time-order'
import { FileError, truncated } from '../image/file-error'
import { along, axesOf, gridFromAxes, norm, scaled } from '../image/grid-from-axes'
import { checkSize } from '../image/limits'
import { packSegments } from './pack-segments'

/** The grid that the frames lie on, and the slice of each. Empty slices are left out of the file. */
function placeFrames(
  path: string,
  file: Dataset,
  frames: readonly Frame[],
  imageGrid?: Grid,
): { grid: Grid; slices: number[] } {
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
    // Writers often copy the thickness into the spacing, so the image is the better witness.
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
    slices: heights.map((mm) => Math.round(mm / spacingMm)),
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

/** The stretches of the grid that hold each value of a label map: a start and an end in turn. */
function stretchesByValue(
  values: Voxels,
  slices: readonly number[],
  area: number,
): Map<number, number[]> {
  const stretches = new Map<number, number[]>()
  slices.forEach((z, frame) => {
    const pixels = values.subarray(frame * area, (frame + 1) * area)
    for (let start = 0, end = 1; start < area; start = end++) {
      const value = pixels[start]
      while (end < area && pixels[end] === value) end++
      const own = stretches.get(value) ?? []
      if (own.push(z * area + start, z * area + end) === 2) stretches.set(value, own)
    }
  })
  return stretches
}

export async function readDicomSeg(
  path: string,
  file: Dataset,
  imageGrid?: Grid,
): Promise<Segmentation> {
  const frames = framesOf(file)
  const { grid, slices } = placeFrames(path, file, frames, imageGrid)
  const { values } = (await readPixels([path]).next()).value as { values: Voxels }
  const area = grid.size[0] * grid.size[1]
  if (values.length !== area * frames.length) throw truncated(path)
  const type = file.text('SegmentationType')
  if (type === 'FRACTIONAL') checkBinary(path, file, values)
  const isLabelMap = type === 'LABELMAP'
  const owners = frames.map((frame) =>
    frame('SegmentIdentificationSequence').binary('ReferencedSegmentNumber', 'uint16'),
  )
  const identity = identityOf(file)
  const stretches = isLabelMap ? stretchesByValue(values, slices, area) : null
  const segments = file.items('SegmentSequence').map((item) => {
    const number = item.binary('SegmentNumber', 'uint16') ?? 0
    const trace = (visit: (index: number) => void): void => {
      if (stretches) {
        const own = stretches.get(number) ?? []
        for (let n = 0; n < own.length; n += 2)
          for (let at = own[n]; at < own[n + 1]; at++) visit(at)
        return
      }
      slices.forEach((z, frame) => {
        if (owners[frame] !== number) return
        forEachLabelled(values.subarray(frame * area, (frame + 1) * area), (at) =>
          visit(z * area + at),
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
