import type { Column } from '../learning/dataset'
import { featureColumnsOf } from './columns'
import { deltaLists } from './deltas'
import { type MeasuredExam, type MeasuredSample, mergeRows } from './measure-exam'
import type { Protocol } from './protocol'

export type ExamValues = Pick<MeasuredExam, 'samples' | 'values'>

/** An exam, with its patient's first exam where deltas are taken over exams. */
export interface ExamRecord {
  readonly exam: ExamValues
  readonly baseline: ExamValues | null
}

export interface RowOrigin {
  /** An index into the records. */
  readonly record: number
  readonly sample: MeasuredSample
  /** Which of the sample's time points or voxels. */
  readonly row: number
}

function rowsOf(exam: ExamValues | null, label: number | null): Float64Array[] {
  if (!exam) return []
  const { values, samples } = exam
  const width = values.length / samples.reduce((sum, { rowCount }) => sum + rowCount, 0)
  let first = 0
  for (const sample of samples) {
    if (sample.label === label) {
      return Array.from({ length: sample.rowCount }, (_, row) =>
        values.subarray((first + row) * width, (first + row + 1) * width),
      )
    }
    first += sample.rowCount
  }
  return []
}

export function rowOrigins(records: readonly ExamRecord[]): RowOrigin[] {
  return records.flatMap(({ exam }, record) =>
    exam.samples.flatMap((sample) =>
      Array.from({ length: sample.rowCount }, (_, row) => ({ record, sample, row })),
    ),
  )
}

/**
 * The feature columns for the rows in `origins`, with deltas applied. `records` may be a replicate
 * measurement of the original records; values that it lacks are missing.
 */
export function featureColumnsFrom(
  protocol: Protocol,
  origins: readonly RowOrigin[],
  records: readonly (ExamRecord | null)[],
): Column[] {
  const planned = featureColumnsOf(protocol)
  const columns = planned.map(({ name, quantity: { levels } }) => ({
    name,
    role: 'feature' as const,
    values: new Float64Array(origins.length).fill(NaN),
    ...(levels && { levels }),
  }))
  let rows: Float64Array[] = []
  let before: Float64Array | undefined
  origins.forEach(({ record, sample, row }, at) => {
    if (row === 0) {
      rows = rowsOf(records[record]?.exam ?? null, sample.label)
      const [first, last] = sample.baselineRows ?? [0, -1]
      const baseline =
        protocol.deltas?.over === 'exams'
          ? rowsOf(records[record]?.baseline ?? null, sample.label)
          : rows.slice(first, last + 1)
      before = baseline.length > 0 ? mergeRows(baseline, 'mean') : undefined
    }
    const now = rows.at(row)
    if (!now) return
    planned.forEach(({ index, delta, quantity, sources }, n) => {
      // Categories have no difference or ratio.
      if (quantity.levels && (delta ?? sources.length > 1)) return
      columns[n].values[at] = delta
        ? deltaLists[delta.list - 1].apply(
            now[index],
            now[delta.normalIndex],
            before?.[index] ?? NaN,
            before?.[delta.normalIndex] ?? NaN,
          )
        : now[index]
    })
  })
  return columns
}

export const presenceName = (region: string): string => `${region}_present`

/** A column of 1 and 0 that says which rows have a region. */
export function presenceColumn(region: string, origins: readonly RowOrigin[]): Column {
  const values = Float64Array.from(origins, ({ sample }) =>
    sample.unknown?.includes(region) ? NaN : Number(!sample.absent?.includes(region)),
  )
  return { name: presenceName(region), role: 'feature', values }
}
