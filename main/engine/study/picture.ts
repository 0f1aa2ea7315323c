import { applyFilter, responseNames } from '../filters/apply'
import { crop } from '../image/box'
import { orient } from '../image/orient'
import type { Volume } from '../image/volume'
import { featureColumnsOf, type MeasuredColumn } from './columns'
import type { ExamImages } from './measure-exam'
import type { View } from './measurement'
import { fullestAxialSlice } from './measurements/slices'
import { filtersOf } from './measurements/voxels'
import type { Protocol } from './protocol'
import { subjectOf } from './subject'
import { workOf } from './work'

/** One axial slice as a measurement sees it. Each volume is one slice thick, on canonical axes. */
export interface SlicePicture {
  readonly sequence: string
  readonly image: Volume
  /** The filter response that the feature describes; null for the scan itself. */
  readonly response: Volume | null
  readonly regions: readonly { readonly name: string; readonly mask: Volume<Uint8Array> }[]
}

function pictureOf(
  { image, masks }: View,
  { part, sources, quantity }: MeasuredColumn,
): SlicePicture {
  const scan = orient(image)
  const oriented = masks.map((mask) => orient(mask))
  const [width, height] = scan.grid.size
  const z = fullestAxialSlice(oriented[part.regions.indexOf(sources[0])])
  const box = { start: [0, 0, z], size: [width, height, 1] } as const
  const filter = filtersOf(part.features).find((choice) =>
    responseNames(choice).some((name) => name === quantity.image),
  )
  const responses =
    filter && filter.use !== 'original' ? [...applyFilter(filter, { image: scan, box })] : []
  return {
    sequence: part.sequence,
    image: crop(scan, box),
    response: responses.find(({ name }) => name === quantity.image) ?? null,
    regions: part.regions.map((name, n) => ({ name, mask: crop(oriented[n], box) })),
  }
}

/**
 * What a feature of one sample was measured on: each of its slices, or for a whole region, the slice
 * that holds most of it. Empty for a feature that no scan of this exam lies behind.
 */
export function featurePictures(
  protocol: Protocol,
  { anatomy, scans, baselineFrames }: ExamImages,
  label: number | null,
  feature: string,
): SlicePicture[] {
  const column = featureColumnsOf(protocol).find(({ name }) => name === feature)
  const scan = column && scans.get(column.part.sequence)
  if (!column || !scan) return []
  const ignore = (): void => undefined
  const subject = subjectOf(anatomy, protocol.regions, { label, marginMm: 0 }, ignore)
  const work = workOf(protocol, column.part, { subject, scan, baselineFrames }, ignore)
  const { kind, choice } = column.part
  return kind.views(work, choice, column.quantity).map((view) => pictureOf(view, column))
}
