import { type Box, boxGrid } from '../../engine/image/box'
import { worldToIndex } from '../../engine/image/geometry'
import { type Grid, type Segmentation, type Vec3, vec3 } from '../../engine/image/volume'
import type { Dataset } from '../dicom/dataset'
import { identityOf, withoutIdentity } from '../dicom/identity'
import { FileError, truncated } from '../image/file-error'
import { checkSize } from '../image/limits'
import { packSegments, type Segment } from './pack-segments'
import { hexColour } from './slicer-segments'

/** A closed polygon, in voxel indices. */
type Contour = readonly Vec3[]

/** How far, in slices, a contour may lie from the slice that it was drawn on. */
const mostOffPlane = 0.25

function contoursOf(path: string, region: Dataset, grid: Grid): Contour[] {
  return region
    .items('ContourSequence')
    .filter((contour) => contour.text('ContourGeometricType').startsWith('CLOSED'))
    .map((contour) => {
      const mm = contour.numbers('ContourData')
      if (mm.length % 3 !== 0 || !mm.every(Number.isFinite)) throw truncated(path)
      return Array.from({ length: mm.length / 3 }, (_, point) =>
        worldToIndex(
          grid,
          vec3((axis) => mm[3 * point + axis]),
        ),
      )
    })
    .filter((points) => points.length >= 3)
}

/** The voxel axis along which the contours are stacked, one to a slice. */
function sliceAxisOf(path: string, contours: readonly Contour[]): number {
  const sliceAxis = [2, 1, 0].find((axis) =>
    contours.every((points) =>
      points.every((point) => Math.abs(point[axis] - Math.round(points[0][axis])) <= mostOffPlane),
    ),
  )
  const slices = new Set(contours.map(([point]) => Math.round(point[sliceAxis ?? 0])))
  const isStriped = slices.size > 2 && ![...slices].some((slice) => slices.has(slice + 1))
  if (sliceAxis === undefined || isStriped) {
    throw new FileError(
      path,
      "its contours do not follow this image's slices. Give the series that they were drawn on.",
    )
  }
  return sliceAxis
}

/** The image's box, widened to every voxel that a contour holds, so that none is cut off unseen. */
function enclosingBox({ size }: Grid, points: readonly Vec3[]): Box {
  const start = vec3(
    (axis) => points.reduce((low, p) => Math.min(low, Math.ceil(p[axis] - mostOffPlane)), 0) + 0,
  )
  const end = vec3((axis) =>
    points.reduce((high, p) => Math.max(high, Math.floor(p[axis] + mostOffPlane)), size[axis] - 1),
  )
  return { start, size: vec3((axis) => end[axis] - start[axis] + 1) }
}

/** Fills the voxels whose centres are inside, by the even-odd rule, so an inner contour is a hole. */
function tracer(
  contours: readonly Contour[],
  sliceAxis: number,
  { start, size }: Box,
): Segment['trace'] {
  const [u, v] = [0, 1, 2].filter((axis) => axis !== sliceAxis)
  const strides = [1, size[0], size[0] * size[1]]
  const crossingsByRow = new Map<number, number[]>()
  for (const points of contours) {
    const slice = (Math.round(points[0][sliceAxis]) - start[sliceAxis]) * strides[sliceAxis]
    points.forEach((a, index) => {
      const b = points[(index + 1) % points.length]
      for (let row = Math.ceil(Math.min(a[v], b[v])); row < Math.max(a[v], b[v]); row++) {
        const offset = slice + (row - start[v]) * strides[v]
        const crossings = crossingsByRow.get(offset) ?? []
        crossings.push(a[u] + ((row - a[v]) * (b[u] - a[u])) / (b[v] - a[v]) - start[u])
        crossingsByRow.set(offset, crossings)
      }
    })
  }
  for (const crossings of crossingsByRow.values()) crossings.sort((a, b) => a - b)
  return (visit) => {
    for (const [offset, crossings] of crossingsByRow) {
      for (let i = 0; i < crossings.length; i += 2) {
        for (let at = Math.ceil(crossings[i]); at < crossings[i + 1]; at++)
          visit(offset + at * strides[u])
      }
    }
  }
}

export function readRtStruct(path: string, file: Dataset, imageGrid?: Grid): Segmentation {
  if (!imageGrid) {
    throw new FileError(
      path,
      'an RTSTRUCT has contours but no grid. Give the image that it was drawn on ("gyrus convert --reference IMAGE").',
    )
  }
  const identity = identityOf(file)
  const names = new Map(
    file
      .items('StructureSetROISequence')
      .map((item) => [item.number('ROINumber'), item.text('ROIName')]),
  )
  const regions = file
    .items('ROIContourSequence')
    .map((item) => ({ item, contours: contoursOf(path, item, imageGrid) }))
    .filter(({ contours }) => contours.length > 0)
  if (regions.length === 0)
    throw new FileError(path, 'it holds no closed contour. Export the structures again.')
  const box = enclosingBox(
    imageGrid,
    regions.flatMap(({ contours }) => contours.flat()),
  )
  checkSize(path, box.size, 1, 1)
  const segments = regions.map(({ item, contours }) => {
    const number = item.number('ReferencedROINumber') ?? 0
    return {
      number,
      name: withoutIdentity(names.get(number) ?? '', identity),
      colour: hexColour(item.numbers('ROIDisplayColor'), 255),
      trace: tracer(contours, sliceAxisOf(path, contours), box),
    }
  })
  return packSegments(path, boxGrid(imageGrid, box), segments)
}
