import { groupBy } from '../../rules/group-by'
import { type Box, boxGrid } from '../../engine/image/box'
import { worldToIndex } from '../../engine/image/geometry'
import { forEachLabelled, unnamedLabel } from '../../engine/image/labels'
import type { ImageGeometry } from '../../engine/image/mask-grid'
import { type Grid, type Vec3, vec3 } from '../../engine/image/volume'
import type { Dataset } from '../dicom/dataset'
import { identityOf, withoutIdentity } from '../dicom/identity'
import { FileError, truncated } from '../image/file-error'
import { checkSize } from '../image/limits'
import { type AcquiredSlices, acquiredSlicesOf, maxOffPlane } from './acquired-slices'
import { fillContours, snappedToCentres } from './fill-contours'
import { packSegments, type Segment } from './pack-segments'
import type { SegmentationFile } from './segmentation-file'
import { hexColour } from './slicer-segments'

/** A closed polygon, in voxel indices. */
type Contour = readonly Vec3[]

/** A structure's contours, sorted into the slices of the image. */
interface Stacked {
  readonly sliceAxis: number
  readonly slices: AcquiredSlices
  readonly bySlice: ReadonlyMap<number, readonly Contour[]>
}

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
    .filter((points) => points.length > 0)
}

/** Undefined where the contours do not each lie in a slice, along any axis of the image. */
function stack(contours: readonly Contour[], image: ImageGeometry): Stacked | undefined {
  for (const sliceAxis of [2, 1, 0]) {
    const slices = acquiredSlicesOf(image, sliceAxis)
    const sliceOf = (points: Contour): number | undefined => slices.sliceAt(points[0][sliceAxis])
    const isFlat = (points: Contour, slice = sliceOf(points)): boolean =>
      slice !== undefined && points.every((point) => slices.sliceAt(point[sliceAxis]) === slice)
    if (contours.every((points) => isFlat(points)))
      return { sliceAxis, slices, bySlice: groupBy(contours, (points) => sliceOf(points) ?? 0) }
  }
  return undefined
}

/**
 * Whether the contours skip slices. A structure drawn on thicker slices would then be measured with
 * gaps.
 */
function skipsSlices({ bySlice }: Stacked): boolean {
  return bySlice.size > 2 && ![...bySlice.keys()].some((slice) => bySlice.has(slice + 1))
}

/** The image's box, widened to include every contour, so that nothing is silently cut off. */
function enclosingBox({ size }: Grid, points: readonly Vec3[]): Box {
  const start = vec3(
    (axis) => points.reduce((low, p) => Math.min(low, Math.ceil(p[axis] - maxOffPlane)), 0) + 0,
  )
  const end = vec3((axis) =>
    points.reduce((high, p) => Math.max(high, Math.floor(p[axis] + maxOffPlane)), size[axis] - 1),
  )
  return { start, size: vec3((axis) => end[axis] - start[axis] + 1) }
}

function tracer(
  { sliceAxis, slices, bySlice }: Stacked,
  { start, size }: Box,
  isExclusive: boolean,
): Segment['trace'] {
  const [u, v] = [0, 1, 2].filter((axis) => axis !== sliceAxis)
  const strides = [1, size[0], size[0] * size[1]]
  const filled = [...bySlice].flatMap(([slice, contours]) => {
    // Contours at two heights within one slice are separate outlines, so neither is a hole in the
    // other.
    const heightOf = ([point]: Contour): number =>
      Math.round((point[sliceAxis] - contours[0][0][sliceAxis]) / maxOffPlane)
    return [...groupBy(contours, heightOf).values()].map((plane) => {
      const polygons = plane.map((points) =>
        snappedToCentres(points.map((point) => [point[u] - start[u], point[v] - start[v]])),
      )
      const offsets: number[] = []
      forEachLabelled(fillContours(polygons, [size[u], size[v]], isExclusive), (at) =>
        offsets.push((at % size[u]) * strides[u] + Math.floor(at / size[u]) * strides[v]),
      )
      return { covered: slices.covered(slice), offsets: Uint32Array.from(offsets) }
    })
  })
  return (visit) => {
    for (const { covered, offsets } of filled)
      for (const z of covered)
        for (const offset of offsets) visit((z - start[sliceAxis]) * strides[sliceAxis] + offset)
  }
}

export function readRtStruct(path: string, file: Dataset, image?: ImageGeometry): SegmentationFile {
  if (!image) {
    throw new FileError(path, 'an RTSTRUCT has contours but no grid.', {
      action: 'Give the image that it was drawn on',
      setting: 'referencePath',
      call: 'imaging.convert',
    })
  }
  const identity = identityOf(file)
  const names = new Map(
    file
      .items('StructureSetROISequence')
      .map((item) => [item.number('ROINumber'), withoutIdentity(item.text('ROIName'), identity)]),
  )
  // Gyrus outlines every slice that has voxels, so gaps in its own files are real.
  const isOwn = file.text('Manufacturer') === 'Gyrus'
  const regions = file.items('ROIContourSequence').flatMap((item) => {
    const contours = contoursOf(path, item, image.grid)
    const number = item.number('ReferencedROINumber') ?? 0
    const stacked = stack(contours, image)
    const fits = stacked && (isOwn || !skipsSlices(stacked))
    const name = names.get(number) ?? ''
    return contours.length > 0
      ? [{ item, number, name, contours, stacked: fits ? stacked : null }]
      : []
  })
  if (regions.length === 0)
    throw new FileError(path, 'it holds no closed contour. Export the structures again.')
  const kept = regions.flatMap(({ stacked, ...region }) =>
    stacked ? [{ ...region, stacked }] : [],
  )
  if (kept.length === 0) {
    throw new FileError(
      path,
      "its contours do not follow this image's slices. Give the series that they were drawn on.",
    )
  }
  const box = enclosingBox(
    image.grid,
    kept.flatMap(({ contours }) => contours.flat()),
  )
  checkSize(path, box.size, 1, 1)
  const segments = kept.map(({ item, number, name, stacked }) => {
    const isExclusive = item
      .items('ContourSequence')
      .some((contour) => contour.text('ContourGeometricType').endsWith('XOR'))
    const colour = hexColour(item.numbers('ROIDisplayColor'), 255)
    return { number, name, colour, trace: tracer(stacked, box, isExclusive) }
  })
  const notes = regions
    .filter(({ stacked }) => !stacked)
    .map(
      ({ name, number }) =>
        `The structure "${name || unnamedLabel(number)}" was left out, because its contours skip slices of the image or lie between them.`,
    )
  return { ...packSegments(path, boxGrid(image.grid, box), segments), notes }
}
