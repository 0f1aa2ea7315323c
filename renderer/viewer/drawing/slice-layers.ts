import { channelsOf, colourOf, type Range } from '../../../main/engine/editing/appearance'
import { indexToWorld } from '../../../main/engine/image/geometry'
import { resampleNearest } from '../../../main/engine/image/nearest'
import { sharesVoxels } from '../../../main/engine/image/place'
import { resample } from '../../../main/engine/image/resample'
import {
  type Grid,
  type Label,
  vec3,
  type Volume,
  type Voxels,
} from '../../../main/engine/image/volume'
import type { Picture } from '../picture'
import type { Scene } from '../scene'
import type { View } from '../view'
import { regionColour, regionColourOf } from './colour-scale'
import type { Layer } from './draw-layers'
import { missing } from './slice-shaders'

const maxPixels = 1024
const squarePixels = 48
const outlinePixels = 1.4

/**
 * The grid to draw a volume on: the slice itself or, if the volume has other voxels, a finer grid
 * that keeps its detail.
 */
function drawingGridFor({ grid }: Volume, slice: Grid): Grid {
  if (sharesVoxels(slice, grid)) return slice
  const finestMm = Math.min(...grid.spacingMm)
  const parts = vec3((axis) => {
    const most = Math.max(1, Math.floor(maxPixels / slice.size[axis]))
    return axis === 2 ? 1 : Math.min(Math.ceil(slice.spacingMm[axis] / finestMm - 0.01), most) || 1
  })
  return {
    ...slice,
    size: vec3((axis) => slice.size[axis] * parts[axis]),
    spacingMm: vec3((axis) => slice.spacingMm[axis] / parts[axis]),
    originMm: indexToWorld(
      slice,
      vec3((axis) => (1 / parts[axis] - 1) / 2),
    ),
  }
}

/** Cached, since interpolating on to another grid is too slow to repeat at each step of a drag. */
const interpolated = new WeakMap<Voxels, Map<string, Voxels>>()

function interpolate(volume: Volume, grid: Grid): Voxels {
  const id = JSON.stringify([volume.grid, grid])
  const known = interpolated.get(volume.voxels) ?? new Map<string, Voxels>()
  const voxels = known.get(id) ?? resample(volume, grid, 'linear', NaN).voxels
  known.delete(id)
  interpolated.set(volume.voxels, new Map([...[...known].slice(-2), [id, voxels]]))
  return voxels
}

function filled(values: Voxels, gap: number): Float32Array {
  const data = new Float32Array(values)
  for (let at = 0; at < data.length; at++) if (!Number.isFinite(data[at])) data[at] = gap
  return data
}

function imageLayer({ volume, range, scan }: Picture, slice: Grid, smooth: boolean): Layer {
  const grid = drawingGridFor(volume, slice)
  const exact = grid === slice || !smooth
  const values = exact ? resampleNearest(volume, grid).voxels : interpolate(volume, grid)
  return { kind: 'image', grid, data: filled(values, scan.range[0]), range, smooth, opacity: 1 }
}

function colouredLayer(
  volume: Volume,
  slice: Grid,
  colourFor: (value: number) => number[] | undefined,
  opacity: number,
): Layer {
  const { grid, voxels } = resampleNearest(volume, drawingGridFor(volume, slice))
  const data = new Uint8Array(4 * voxels.length)
  for (let at = 0; at < voxels.length; at++) {
    const colour = colourFor(voxels[at])
    if (colour) data.set(colour, 4 * at)
  }
  return { kind: 'labels', grid, data, opacity, pixels: outlinePixels }
}

const opaque = (colour: string): number[] => [...channelsOf(colour), 255]

function rangeLayer(
  volume: Volume,
  slice: Grid,
  [low, high]: Range,
  opacity: number,
  hex = regionColour,
): Layer {
  const colour = opaque(hex)
  return colouredLayer(volume, slice, (v) => (v >= low && v <= high ? colour : undefined), opacity)
}

function overlayLayer({ volume, range, name }: Picture, slice: Grid, view: View): Layer {
  const opacity = view.overlayOpacity
  if (view.overlays?.kind === 'regions')
    return rangeLayer(volume, slice, [1, 1], opacity, regionColourOf(view, name))
  const { grid, voxels } = resampleNearest(volume, drawingGridFor(volume, slice), NaN)
  return { kind: 'map', grid, data: filled(voxels, missing), range, opacity }
}

export function visibleLabels({ segmentation }: Scene, view: View): Label[] {
  const labels = view.labelsShown ? (segmentation?.labels ?? []) : []
  return labels.filter(({ value }) => !view.hiddenLabels.includes(value))
}

/** All the layers of a slice, from back to front. `threshold` previews that tool's range. */
export function sliceLayers(
  scene: Scene,
  picture: Picture,
  slice: Grid,
  view: View,
  threshold: Range | null,
): Layer[] {
  const { moving, overlays, segmentation } = scene
  const layers = [imageLayer(picture, slice, view.smooth)]
  if (moving && view.comparison) {
    const { mode, mix } = view.comparison
    const pixels = mode === 'checkerboard' ? squarePixels : 0
    const above = imageLayer(moving, slice, view.smooth)
    // Magenta and green add up to grey where the two scans agree.
    if (mode === 'colours')
      layers.splice(
        0,
        1,
        { ...layers[0], tint: [1, 0, 1] },
        { ...above, tint: [0, 1, 0], adds: true },
      )
    else layers.push({ ...above, opacity: mix, pixels })
  }
  for (const overlay of overlays) layers.push(overlayLayer(overlay, slice, view))
  if (view.preview) layers.push(rangeLayer(view.preview, slice, [1, 1], 0.35))
  else if (threshold) layers.push(rangeLayer(picture.volume, slice, threshold, 0.15))
  segmentation?.layers.forEach((voxels, layer) => {
    const labels = visibleLabels(scene, view).filter((label) => label.layer === layer)
    const colours = new Map(labels.map((label) => [label.value, opaque(colourOf(label))]))
    const opacity = view.labelStyle === 'fill' ? 0.4 : 0
    const volume = { grid: segmentation.grid, voxels }
    if (labels.length > 0) layers.push(colouredLayer(volume, slice, (v) => colours.get(v), opacity))
  })
  return layers
}
