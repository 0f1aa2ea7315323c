import { forEachLabelled, unnamedLabel } from '../../engine/image/labels'
import type { Label, Segmentation } from '../../engine/image/volume'
import { FileError } from '../image/file-error'
import type { ImageFile } from '../image/image-file'
import { emptyLayer, highestLabel, toLayer } from './label-map'

export function hexColour(channels: readonly number[], full: number): string | undefined {
  const isColour = channels.length === 3 && channels.every((c) => c >= 0 && c <= full)
  const bytes = channels.map((channel) => Math.round((255 * channel) / full))
  return isColour ? `#${Buffer.from(bytes).toString('hex')}` : undefined
}

/** The segments that 3D Slicer lists in a header. Before 4.11, each had a separate layer. */
function declaredLabels(pairs: ReadonlyMap<string, string>): Label[] {
  const labels: Label[] = []
  for (let n = 0; pairs.has(`Segment${n}_ID`); n++) {
    const field = (name: string): string | undefined => pairs.get(`Segment${n}_${name}`)
    const value = Number(field('LabelValue') ?? 1)
    const colour = hexColour((field('Color') ?? '').trim().split(/\s+/).map(Number), 1)
    const name = field('Name') || unnamedLabel(value)
    labels.push({ value, name, layer: Number(field('Layer') ?? n), ...(colour && { colour }) })
  }
  return labels
}

/**
 * Slicer numbers each layer from 1. Renumber repeated values, so that each value means one segment.
 */
function withUniqueValues(segmentation: Segmentation): Segmentation {
  const taken = new Set<number>()
  let highest = segmentation.labels.reduce((most, { value }) => Math.max(most, value), 0)
  const changes = segmentation.layers.map(() => new Map<number, number>())
  const labels = segmentation.labels.map((label) => {
    const value = taken.has(label.value) ? ++highest : label.value
    taken.add(value)
    if (value === label.value) return label
    changes[label.layer].set(label.value, value)
    const name = label.name === unnamedLabel(label.value) ? unnamedLabel(value) : label.name
    return { ...label, value, name }
  })
  const layers = segmentation.layers.map((layer, index) => {
    if (changes[index].size === 0) return layer
    const changed = emptyLayer(layer.length, highest)
    forEachLabelled(layer, (at, value) => (changed[at] = changes[index].get(value) ?? value))
    return changed
  })
  return { ...segmentation, layers, labels }
}

/** A plain label map, or a `.seg.nrrd` with its layers, names and colours. */
export function toSegmentation(path: string, file: ImageFile): Segmentation {
  const { grid, frames, pairs, valueStep } = file
  const declared = pairs ? declaredLabels(pairs) : []
  if (declared.length === 0 && frames.length > 1) {
    throw new FileError(
      path,
      `this is a 4D image of ${frames.length} volumes, where a 3D label map is needed. Save it as one label map, or as .seg.nrrd.`,
    )
  }
  const layers = frames.map((frame) => toLayer(path, frame, valueStep))
  const place = ({ layer, value }: Pick<Label, 'layer' | 'value'>): string => `${layer} ${value}`
  const places = new Set(declared.map(place))
  const isValid = ({ layer, value }: Label): boolean =>
    layer in layers && Number.isInteger(value) && value > 0 && value <= highestLabel
  const undeclared = layers.flatMap(({ values }, layer) =>
    values
      .filter((value) => !places.has(place({ layer, value })))
      .map((value) => ({ value, name: unnamedLabel(value), layer })),
  )
  const labels = [...declared, ...undeclared]
  const unique =
    places.size === declared.length &&
    declared.every(isValid) &&
    withUniqueValues({ grid, layers: layers.map(({ voxels }) => voxels), labels })
  if (!unique || unique.labels.some(({ value }) => value > highestLabel)) {
    throw new FileError(path, 'its list of segments does not match its layers. Save it again.')
  }
  return unique
}

export function slicerPairs({ grid, labels }: Segmentation): Map<string, string> {
  const extent = grid.size.map((length) => `0 ${length - 1}`).join(' ')
  const pairs = labels.flatMap(({ value, name, layer, colour }, n) => {
    const channels =
      colour && [...Buffer.from(colour.slice(1), 'hex')].map((c) => (c / 255).toFixed(6))
    const fields = {
      ...(channels && { Color: channels.join(' ') }),
      Extent: extent,
      ID: `Segment_${n + 1}`,
      LabelValue: value,
      Layer: layer,
      Name: name,
    }
    return Object.entries(fields).map(([key, text]) => [`Segment${n}_${key}`, `${text}`] as const)
  })
  return new Map([
    ...pairs,
    ['Segmentation_MasterRepresentation', 'Binary labelmap'],
    ['Segmentation_ReferenceImageExtentOffset', '0 0 0'],
  ])
}

export function listsSegments({ pairs }: Pick<ImageFile, 'pairs'>): boolean {
  return pairs?.has('Segment0_ID') ?? false
}
