import { applyFilter, responseNames } from '../filters/apply'
import { boundingBox, crop, uncrop } from '../image/box'
import { resampleNearest } from '../image/nearest'
import { canonicalGrid, orient } from '../image/orient'
import type { Mask, Series, Volume } from '../image/volume'
import { detectBolus } from '../perfusion/bolus'
import { signalCurve } from '../perfusion/curves'
import type { PerfusionSettings } from '../perfusion/settings'
import type { MeasuredColumn } from './columns'
import type { ExamImages } from './measure-exam'
import type { Work } from './measurement'
import { regionsOnSeries } from './measurements/frames'
import { axialSliceGrid, fullestAxialSlice } from './measurements/slices'
import { filtersOf } from './measurements/voxels'
import type { Protocol } from './protocol'
import { subjectOf } from './subject'
import { type Scan, workOf } from './work'

/** One axial slice. Each volume is one slice thick, on canonical axes. */
export interface SlicePicture {
  readonly image: Volume
  /** The filter response that a feature describes, within its regions; null for the scan itself. */
  readonly response: Volume | null
  readonly regions: readonly { readonly name: string; readonly mask: Mask }[]
}

/** An exam with the one scan that a picture shows. */
export interface ShownExam extends Omit<ExamImages, 'readScan'> {
  readonly scan: Scan
}

const ignore = (): void => undefined

const namedFor = (region: string, label: number | null): string =>
  label === null ? region : `${region} (one label)`

function workFor(
  protocol: Protocol,
  exam: ShownExam,
  label: number | null,
  { part }: MeasuredColumn,
): Work<Scan> | null {
  const { anatomy, scan, baselineFrames } = exam
  if (!scan) return null
  const subject = subjectOf(anatomy, protocol.regions, { label, marginMm: 0 }, ignore)
  return workOf(protocol, part, { subject, scan, baselineFrames }, ignore)
}

function responseOn(
  image: Volume,
  z: number,
  masks: readonly Mask[],
  { part, quantity }: MeasuredColumn,
): Volume | null {
  const filter = filtersOf(part.features).find((choice) =>
    responseNames(choice).some((name) => name === quantity.image),
  )
  const [{ grid, voxels }] = masks
  const union = {
    grid,
    voxels: voxels.map((_, at) => Number(masks.some((mask) => mask.voxels[at]))),
  }
  const flat = boundingBox(union)
  if (!filter || filter.use === 'original' || !flat) return null
  const box = { ...flat, start: [flat.start[0], flat.start[1], z] } as const
  for (const response of applyFilter(filter, { image, box, wanted: crop(union, flat).voxels })) {
    if (response.name === quantity.image) return uncrop(response.voxels, flat, grid)
  }
  return null
}

/**
 * What a feature of one sample was measured on: the middle of its slices or, for a whole region, the
 * slice that holds most of it. With `allRegions`, the scan alone with all of the measurement's regions.
 */
export function featurePicture(
  protocol: Protocol,
  exam: ShownExam,
  label: number | null,
  column: MeasuredColumn,
  allRegions: boolean,
): SlicePicture | null {
  const work = workFor(protocol, exam, label, column)
  if (!work) return null
  const { part, sources, quantity } = column
  const views = part.kind.views(work, part.choice, quantity)
  const view = views[views.length >> 1]
  const image = orient(view.image)
  const names = allRegions ? part.regions : sources
  const masks = names.map((name) => orient(view.masks[part.regions.indexOf(name)]))
  const z = fullestAxialSlice(
    allRegions ? resampleNearest(work.subject.tumour(), image.grid) : masks[0],
  )
  const box = { start: [0, 0, z], size: [image.grid.size[0], image.grid.size[1], 1] } as const
  const slices = masks.map((mask) => crop(mask, box))
  return {
    image: crop(image, box),
    response: allRegions ? null : responseOn(image, z, slices, column),
    regions: names.map((name, n) => ({ name: namedFor(name, label), mask: slices[n] })),
  }
}

/** The scan on the slice with most tumour, with the brain if it has one. */
export function examPicture(
  { anatomy, scan }: ShownExam,
  label: number | null,
): SlicePicture | null {
  if (!scan) return null
  const tumour = subjectOf(anatomy, [], { label, marginMm: 0 }, ignore).tumour()
  const slice = axialSliceGrid(canonicalGrid(tumour.grid), fullestAxialSlice(orient(tumour)))
  const outlined = [
    { name: namedFor('tumour', label), mask: tumour },
    ...(anatomy.brain ? [{ name: 'brain', mask: anatomy.brain }] : []),
  ]
  return {
    image: resampleNearest(
      'frames' in scan ? { grid: scan.grid, voxels: scan.frames[0] } : scan,
      slice,
    ),
    response: null,
    regions: outlined.map(({ name, mask }) => ({ name, mask: resampleNearest(mask, slice) })),
  }
}

export interface RegionCurves {
  readonly secondsPerFrame: number | null
  /** The first and last frames before the bolus. */
  readonly baseline: readonly [number, number]
  readonly regions: readonly { readonly name: string; readonly signal: readonly number[] }[]
}

/** The mean signal in the brain and in each region of a feature that is measured on a dynamic series. */
export function regionCurves(
  protocol: Protocol,
  exam: ShownExam,
  label: number | null,
  column: MeasuredColumn,
): RegionCurves | null {
  const work = workFor(protocol, exam, label, column) as Work<Series> | null
  if (!work) return null
  const { masks, brain } = regionsOnSeries(work)
  const whole = signalCurve(work.scan, brain)
  const baselineFrames = (work.baselineFrames ??
    column.part.choice.baselineFrames) as PerfusionSettings['baselineFrames']
  const { baselineStart, arrival } = detectBolus(whole, { baselineFrames })
  const regions = masks.flatMap((mask, n) =>
    boundingBox(mask) ? { name: work.regions[n], signal: [...signalCurve(work.scan, mask)] } : [],
  )
  return {
    secondsPerFrame: work.scan.secondsPerFrame,
    baseline: [baselineStart, arrival - 1],
    regions: [...regions, { name: 'whole brain', signal: [...whole] }],
  }
}
