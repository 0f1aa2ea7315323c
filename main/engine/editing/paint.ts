import { boundingBox, crop, growBox } from '../image/box'
import { indexMap } from '../image/geometry'
import { forEachLabelled } from '../image/labels'
import {
  type Grid,
  type Label,
  type Mask,
  type Segmentation,
  vec3,
  type Voxels,
} from '../image/volume'
import { indexOf, offsetOf } from './slices'

/** An undo record: voxels of one layer, and the values that `swap` will write to them. */
export interface Change {
  readonly layer: number
  readonly offsets: Uint32Array
  readonly values: Uint16Array
}

/**
 * `add` overwrites other labels of the layer, `fill` writes only on background, and `erase` clears
 * only the given label.
 */
export type Action = 'add' | 'fill' | 'erase'

/**
 * The offsets in `grid` of a mask's voxels. The mask's grid may be a cropped or reordered copy of
 * `grid`, because voxels are matched by world coordinates.
 */
export function offsetsOn(grid: Grid, mask: Mask): number[] {
  const { origin, steps } = indexMap(mask.grid, grid)
  const stride = (step: Grid['size']): number =>
    offsetOf(grid, [Math.round(step[0]), Math.round(step[1]), Math.round(step[2])])
  const [first, ...strides] = [origin, ...steps].map(stride)
  const offsets: number[] = []
  forEachLabelled(mask.voxels, (at) => {
    const [x, y, z] = indexOf(mask.grid, at)
    offsets.push(first + x * strides[0] + y * strides[1] + z * strides[2])
  })
  return offsets
}

type Covers = (current: number) => boolean

function wouldChange(current: number, value: number, action: Action, covers: Covers): boolean {
  if (action === 'add') return current !== value && covers(current)
  return current === (action === 'fill' ? 0 : value)
}

/** The part of a mask that `paint` would change. */
export function partToPaint(
  { grid, layers }: Segmentation,
  mask: Mask,
  { layer, value }: Label,
  action: Action,
  covers: Covers,
): Mask {
  const offsets = offsetsOn(grid, mask)
  const voxels = new Uint8Array(mask.voxels.length)
  let next = 0
  forEachLabelled(mask.voxels, (at) => {
    voxels[at] = Number(wouldChange(layers[layer][offsets[next++]], value, action, covers))
  })
  return { grid: mask.grid, voxels }
}

/**
 * Writes a mask into a segmentation, in place. `add` overwrites only the values that `covers`
 * accepts, where 0 is the background. Returns the change that undoes it.
 */
export function paint(
  { grid, layers }: Segmentation,
  mask: Mask,
  { layer, value }: Label,
  action: Action,
  covers: Covers = () => true,
): Change {
  const voxels = layers[layer]
  const offsets = offsetsOn(grid, mask).filter((offset) =>
    wouldChange(voxels[offset], value, action, covers),
  )
  const values = new Uint16Array(offsets.length).fill(action === 'erase' ? 0 : value)
  const change = { layer, offsets: Uint32Array.from(offsets), values }
  swap(layers, change)
  return change
}

/** The change that turns the layer `before` into `after`. */
export function changeBetween(before: Voxels, after: Voxels, layer: number): Change {
  const changed: number[] = []
  forEachLabelled(before, (at, value) => after[at] !== value && changed.push(at))
  forEachLabelled(after, (at) => before[at] === 0 && changed.push(at))
  const offsets = Uint32Array.from(changed)
  return { layer, offsets, values: Uint16Array.from(offsets, (at) => after[at]) }
}

/** Exchanges a change's values with the segmentation's: once to undo it, and again to redo it. */
export function swap(layers: Segmentation['layers'], { layer, offsets, values }: Change): void {
  const voxels = layers[layer]
  for (let n = 0; n < offsets.length; n++) {
    const current = voxels[offsets[n]]
    voxels[offsets[n]] = values[n]
    values[n] = current
  }
}

/** One label as a mask, cropped to the labels of its layer and a margin; null where that layer is empty. */
export function croppedLabel(
  { grid, layers }: Segmentation,
  { layer, value }: Label,
  marginMm = 0,
): Mask | null {
  const volume = { grid, voxels: layers[layer] }
  const box = boundingBox(volume)
  if (!box) return null
  const margin = vec3((axis) => Math.ceil(marginMm / grid.spacingMm[axis]))
  const part = crop(volume, growBox(box, margin, grid))
  const voxels = new Uint8Array(part.voxels.length)
  for (let at = 0; at < voxels.length; at++) voxels[at] = part.voxels[at] === value ? 1 : 0
  return { grid: part.grid, voxels }
}
