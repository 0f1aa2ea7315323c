import type { FeatureVector } from '../features/extract'
import { isUnnamed } from '../image/labels'
import { type Volume, voxelCount, voxelVolumeMm3 } from '../image/volume'
import { InputError } from '../input-error'
import { aboutRegion } from '../merge-notes'
import type { Anatomy } from '../regions/definition'
import { countInside } from '../regions/sets'
import { regionsOfNamedLabels } from '../regions/settings'
import { partColumns } from './columns'
import { operations } from './comparisons'
import type { Details, Measured, Work } from './measurement'
import { type Part, partsOf, type Protocol, readsScans } from './protocol'
import { subjectOf } from './subject'
import { type Scan, workOf } from './work'

export interface ExamImages {
  readonly anatomy: Anatomy
  /** Null for an optional sequence that the exam lacks. Large scans are held one at a time. */
  readonly readScan: (sequence: string) => Promise<Scan>
  readonly baselineFrames: readonly [number, number] | null
}

export interface Sampling {
  /** The labels that are each a sample; null where the exam is one sample. */
  readonly labels: readonly number[] | null
  readonly marginMm: number
}

export interface MeasuredSample extends Details {
  readonly label: number | null
  readonly rowCount: number
  /** The first and last of its rows that precede the bolus. */
  readonly baselineRows: readonly [number, number] | null
  readonly tumourVolumeMm3: number
  /** The measured regions that are empty. Set only if the protocol's `absentRegions` is "zero". */
  readonly absent?: readonly string[]
  /** The regions that cannot be derived, because the mask's labels have no names. */
  readonly unknown?: readonly string[]
}

export interface MeasuredExam {
  readonly samples: readonly MeasuredSample[]
  /** The samples' rows one after another, each in the order of the measured columns. */
  readonly values: Float64Array
  readonly notes: readonly string[]
  /** Why values are missing. */
  readonly reasons: readonly string[]
  readonly fewGreyLevels: string | null
}

function joined(pieces: readonly Float64Array[]): Float64Array {
  const whole = new Float64Array(pieces.reduce((sum, { length }) => sum + length, 0))
  let at = 0
  for (const piece of pieces) {
    whole.set(piece, at)
    at += piece.length
  }
  return whole
}

function withComparisons(part: Part, byRegion: readonly Float64Array[]): Float64Array {
  const valuesOf = (region: string): Float64Array => byRegion[part.regions.indexOf(region)]
  const compared = part.choice.comparisons.map((pair) => {
    const other = valuesOf(pair.with)
    return valuesOf(pair.of).map((value, n) => operations[pair.by].apply(value, other[n]))
  })
  return joined([...part.reported.map(valuesOf), ...compared])
}

/** Column by column, over the rows in which there is a value. */
export function mergeRows(rows: readonly Float64Array[], by: 'maximum' | 'mean'): Float64Array {
  if (rows.length === 1) return rows[0]
  return rows[0].map((_, column) => {
    const known = rows.map((row) => row[column]).filter((value) => !Number.isNaN(value))
    if (known.length === 0) return NaN
    if (by === 'maximum') return Math.max(...known)
    // Taken about the first value, so that the mean of equal values is exactly that value.
    return known[0] + known.reduce((sum, value) => sum + (value - known[0]), 0) / known.length
  })
}

function withZeroSizes(
  { kind, choice, features, regions }: Part,
  byRegion: readonly Float64Array[],
  absent: readonly string[],
): readonly Float64Array[] {
  if (absent.length === 0) return byRegion
  const quantities = kind.quantities(choice, features)
  return byRegion.map((values, n) =>
    absent.includes(regions[n])
      ? values.map((value, column) => (quantities[column].isSize ? 0 : value))
      : values,
  )
}

/** A placeholder scan for measurements that use only the regions' shapes. */
function blankScan({ segmentation: { grid } }: Anatomy): Volume {
  return { grid, voxels: new Uint8Array(voxelCount(grid)) }
}

function partRows(
  part: Part,
  measured: Measured | null,
  absent: readonly string[],
): Float64Array[] {
  if (!measured) return [new Float64Array(partColumns(part).length).fill(NaN)]
  const rows = measured.rows.map((byRegion) =>
    withComparisons(part, withZeroSizes(part, byRegion, absent)),
  )
  const merge = part.kind.merge(part.choice)
  return merge ? [mergeRows(rows, merge)] : rows
}

/**
 * The regions that need named labels, if the mask's labels have no names. Those regions are
 * unknown, not absent.
 */
function unknownRegions(protocol: Protocol, { segmentation: { labels } }: Anatomy): string[] {
  const isUndivided = !readsScans(protocol) && labels.length > 0 && labels.every(isUnnamed)
  return isUndivided ? regionsOfNamedLabels(protocol.regions) : []
}

/** Measures a part in the regions that are known. The others get missing values. */
function measureKnown(part: Part, work: Work<Scan>, unknown: readonly string[]): Measured | null {
  const { kind, choice, features } = part
  if (unknown.length === 0) return kind.measure(work, choice)
  if (kind.sources?.(choice).some((name) => unknown.includes(name))) return null
  const regions = part.regions.filter((name) => !unknown.includes(name))
  const measured = kind.measure({ ...work, regions }, choice)
  const missing = new Float64Array(kind.quantities(choice, features).length).fill(NaN)
  const rows = measured.rows.map((row) =>
    part.regions.map((name) => (regions.includes(name) ? row[regions.indexOf(name)] : missing)),
  )
  return { ...measured, rows }
}

function detailsOf(measured: readonly (Measured | null)[]): Details {
  return measured.reduce<Details>(
    (all, own) => ({
      ...all,
      ...(own?.details?.visits && { visits: { ...all.visits, ...own.details.visits } }),
      ...(own?.details?.footprints && {
        footprints: { ...all.footprints, ...own.details.footprints },
      }),
    }),
    {},
  )
}

/** Every measurement of a study, on one prepared exam. */
export async function measureExam(
  protocol: Protocol,
  { anatomy, readScan, baselineFrames }: ExamImages,
  { labels, marginMm }: Sampling,
): Promise<MeasuredExam> {
  const parts = partsOf(protocol)
  const unknown = unknownRegions(protocol, anatomy)
  const notes = new Set<string>()
  const reasons = new Set<string>()
  const coarse: string[] = []
  let vectorCount = 0
  const gather = (vector: FeatureVector, region: string, sequence: string): void => {
    vectorCount++
    for (const note of vector.notes)
      if (note !== vector.fewGreyLevels)
        notes.add(
          aboutRegion(region, sequence ? `${note.replace(/\.$/, '')} (${sequence}).` : note),
        )
    for (const reason of Object.values(vector.reasons))
      reasons.add(aboutRegion(region, `${reason}.`))
    if (vector.fewGreyLevels) coarse.push(aboutRegion(region, vector.fewGreyLevels))
  }
  const samples: MeasuredSample[] = []
  const pieces: Float64Array[] = []
  for (const label of labels ?? [null]) {
    const subject = subjectOf(anatomy, protocol.regions, { label, marginMm }, (note) =>
      notes.add(note),
    )
    const labelName = anatomy.segmentation.labels.find(({ value }) => value === label)?.name
    const tumourVolumeMm3 =
      countInside(subject.tumour()) * voxelVolumeMm3(anatomy.segmentation.grid)
    // An empty tumour has no features, so it is skipped. A study that measures only outlines keeps
    // it, because a tumour that has gone is a result.
    if (tumourVolumeMm3 === 0 && (label !== null || readsScans(protocol))) continue
    const measurePart = async (part: Part): Promise<Measured | null> => {
      const sharedShape = part.sequence === '' && part.kind.reads === 'image'
      const scan = sharedShape ? blankScan(anatomy) : await readScan(part.sequence)
      if (!scan && part.kind.reads !== 'nothing') return null
      const work = workOf(protocol, part, { subject, scan, baselineFrames }, (vector, region) =>
        gather(
          vector,
          labelName === undefined ? region : `${region} (${labelName})`,
          part.sequence,
        ),
      )
      return measureKnown(part, work, unknown)
    }
    const measured: (Measured | null)[] = []
    for (const part of parts) measured.push(await measurePart(part))
    const absent = protocol.absentRegions === 'zero' ? subject.absent() : []
    const blocks = parts.map((part, n) => partRows(part, measured[n], absent))
    const rowCount = Math.max(1, ...blocks.map(({ length }) => length))
    if (blocks.some(({ length }) => length !== 1 && length !== rowCount)) {
      throw new InputError(
        'The measurements give different numbers of time points or voxels. Give them the same settings.',
      )
    }
    for (let row = 0; row < rowCount; row++) {
      for (const block of blocks) pieces.push(block[block.length > 1 ? row : 0])
    }
    const baselineRows = measured.find((result) => result?.baselineRows)?.baselineRows ?? null
    samples.push({
      label,
      rowCount,
      baselineRows,
      tumourVolumeMm3,
      ...detailsOf(measured),
      ...(absent.length > 0 && { absent }),
      ...(unknown.length > 0 && { unknown }),
    })
  }
  const values = joined(pieces)
  if (marginMm === 0 && values.every(Number.isNaN) && !samples.some(({ absent }) => absent)) {
    throw new InputError(
      `No feature has a value. ${[...notes, ...reasons].join(' ') || 'The segmentation is empty.'}`,
    )
  }
  // Few grey levels in one small region are normal. Warn only if at least half have few, because
  // the bin width is then too large.
  const fewGreyLevels = 2 * coarse.length >= vectorCount ? (coarse.at(0) ?? null) : null
  return { samples, values, notes: [...notes], reasons: [...reasons], fewGreyLevels }
}
