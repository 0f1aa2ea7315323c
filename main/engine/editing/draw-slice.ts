import { boundingBox } from '../image/box'
import { indexToWorld } from '../image/geometry'
import { resampleNearest } from '../image/nearest'
import { type Plane, sliceAxisOf } from '../image/orient'
import { resample } from '../image/resample'
import { type Grid, type Segmentation, vec3, type Volume } from '../image/volume'
import { gridCentreMm, mat3 } from '../registration/transform'
import { channelsOf, colourOf, usualRange, usualWindow } from './appearance'
import { focusOf, nearestIndex, screenAxes, sliceOf, stackOf } from './slices'
import { along, axisOf } from './vectors'

export interface SliceRequest {
  readonly image: Volume
  /**
   * May be on any grid. The slice with the most labelled voxels is drawn, or the middle slice if
   * there are no labels.
   */
  readonly segmentation?: Segmentation
  readonly plane: Plane
  readonly sizePx: number
}

const fillOpacity = 0.14

/** A grid of square pixels, starting at the top left, that frames the slice's content. */
function pixelGrid({ image, segmentation, plane, sizePx }: SliceRequest): Grid {
  const stack = stackOf(image.grid, plane)
  const focusMm = segmentation && focusOf(segmentation, sliceAxisOf(segmentation.grid, plane))
  const slice = sliceOf(stack, nearestIndex(stack, focusMm ?? gridCentreMm(stack))[2])
  const { start, size } = boundingBox(resampleNearest(image, slice)) ?? {
    start: [0, 0, 0],
    ...slice,
  }
  const centreMm = indexToWorld(
    slice,
    vec3((axis) => start[axis] + (size[axis] - 1) / 2),
  )
  const pixelMm =
    (1.12 * Math.max(size[0] * slice.spacingMm[0], size[1] * slice.spacingMm[1])) / sizePx
  const { right, up } = screenAxes(stack, plane, 'radiological')
  const halfMm = (pixelMm * (sizePx - 1)) / 2
  return {
    size: [sizePx, sizePx, 1],
    spacingMm: [pixelMm, pixelMm, slice.spacingMm[2]],
    originMm: along(along(centreMm, right, -halfMm), up, halfMm),
    direction: mat3((row, column) => [right[row], -up[row], axisOf(stack, 2)[row]][column]),
  }
}

/** A square picture of a slice with its labels outlined, in radiological convention, as RGB bytes. */
export function drawSlice(request: SliceRequest): Uint8Array {
  const { image, segmentation, sizePx } = request
  const grid = pixelGrid(request)
  const [low, high] = usualWindow(usualRange(image.voxels))
  const rgb = new Uint8ClampedArray(3 * sizePx * sizePx)
  resample(image, grid, 'linear', low).voxels.forEach((value, at) => {
    rgb.fill((255 * (value - low)) / (high - low), 3 * at, 3 * at + 3)
  })
  segmentation?.layers.forEach((voxels, layer) => {
    const inLayer = segmentation.labels.filter((label) => label.layer === layer)
    const colours = new Map(inLayer.map((label) => [label.value, channelsOf(colourOf(label))]))
    resampleNearest({ grid: segmentation.grid, voxels }, grid).voxels.forEach((value, at, all) => {
      const colour = colours.get(value)
      if (!colour) return
      const inner = [-1, 1, -sizePx, sizePx].every((step) => all[at + step] === value)
      const opacity = inner ? fillOpacity : 1
      colour.forEach((level, n) => (rgb[3 * at + n] += opacity * (level - rgb[3 * at + n])))
    })
  })
  return new Uint8Array(rgb.buffer)
}
