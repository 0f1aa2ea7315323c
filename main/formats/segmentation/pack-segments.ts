import { unnamedLabel } from '../../engine/image/labels'
import { type Grid, type Label, type Segmentation, voxelCount } from '../../engine/image/volume'
import { checkSize } from '../image/limits'
import { emptyLayer, highestLabel } from './label-map'

export interface Segment {
  /** The number that the file gives it. */
  readonly number: number
  readonly name: string
  readonly colour?: string
  /** Visits the index of each of its voxels. */
  readonly trace: (visit: (index: number) => void) => void
}

/** Puts each segment in the first layer where it overlaps nothing, so that each is kept whole. */
export function packSegments(path: string, grid: Grid, segments: readonly Segment[]): Segmentation {
  const numbers = new Set(segments.map(({ number }) => number))
  const keepsNumbers =
    numbers.size === segments.length &&
    [...numbers].every((number) => Number.isInteger(number) && number > 0 && number <= highestLabel)
  const highest = [...numbers].reduce((most, n) => Math.max(most, n || 0), segments.length)
  const layers: Segmentation['layers'][number][] = []
  const addLayer = (): number => {
    checkSize(path, grid.size, layers.length + 1, 2)
    return layers.push(emptyLayer(voxelCount(grid), highest)) - 1
  }
  addLayer()
  const labels = segments.map(({ number, name, colour, trace }, index): Label => {
    const value = keepsNumbers ? number : index + 1
    const free = layers.findIndex((voxels) => {
      let taken = 0
      trace((at) => (taken |= voxels[at]))
      return taken === 0
    })
    const layer = free >= 0 ? free : addLayer()
    trace((at) => (layers[layer][at] = value))
    return { value, name: name || unnamedLabel(value), layer, ...(colour && { colour }) }
  })
  return { grid, layers, labels }
}
