import type { Exam, Value } from '../../contract/cohort'
import type { ExamPlan, PlannedExam, Reading, Scanner } from '../../contract/run'
import type { Grid } from '../../engine/image/volume'
import type { Column } from '../../engine/learning/dataset'
import { allSequences } from '../../engine/study/protocol'
import { inNaturalOrder } from './findings'

/** Rounds to 0.001 mm. Smaller differences come from rounding in the header. */
const rounded = (mm: number): number => Math.round(1000 * mm) / 1000

/**
 * Pixel size and slice spacing. The slice axis is assumed to be the one with the longest voxel
 * side.
 */
export function voxelSides({ spacingMm }: Grid): { pixelMm: number; sliceMm: number } {
  const [shortest, middle, longest] = spacingMm.toSorted((a, b) => a - b)
  return { pixelMm: rounded(Math.sqrt(shortest * middle)), sliceMm: rounded(longest) }
}

/** Each scan's scanner, from its tags. Undefined if no scan of the exam has scanner tags. */
export function scannersOf({ scans }: Exam): PlannedExam['scanners'] {
  const known = scans.flatMap(({ sequence, tags }): [string, Scanner][] => {
    const scanner = {
      manufacturer: tags.Manufacturer,
      model: tags.ManufacturerModelName,
      fieldStrengthTesla: tags.MagneticFieldStrength,
    }
    return Object.values(scanner).some(Boolean) ? [[sequence, scanner]] : []
  })
  return known.length > 0 ? Object.fromEntries(known) : undefined
}

export interface AcquisitionColumn {
  readonly name: string
  readonly cells: readonly (Value | null)[]
}

/** Columns that describe how the scans were acquired, before any resampling. */
export function acquisitionColumns(
  { recipe, exams }: Pick<ExamPlan, 'recipe' | 'exams'>,
  readings: readonly (Reading | null | undefined)[],
): AcquisitionColumn[] {
  return allSequences(recipe).flatMap((sequence) => {
    const read = readings.map((reading) => reading && exams[reading.exam])
    const sides = read.map((exam) => {
      const scan = exam?.scans.find((scan) => scan.sequence === sequence)
      return scan && voxelSides(scan.grid)
    })
    const scanners = read.map((exam) => exam?.scanners?.[sequence])
    return Object.entries({
      'pixel size (mm)': sides.map((own) => own?.pixelMm ?? null),
      'slice spacing (mm)': sides.map((own) => own?.sliceMm ?? null),
      'field strength (T)': scanners.map((scanner) => scanner?.fieldStrengthTesla ?? null),
      manufacturer: scanners.map((scanner) => scanner?.manufacturer ?? null),
      'scanner model': scanners.map((scanner) => scanner?.model ?? null),
    })
      .filter(([, cells]) => cells.some((cell) => cell !== null))
      .map(([name, cells]) => ({ name: `${sequence} ${name}`, cells }))
  })
}

export function asDatasetColumn({ name, cells }: AcquisitionColumn): Omit<Column, 'role'> {
  if (cells.every((cell) => typeof cell !== 'string'))
    return { name, values: Float64Array.from(cells, (cell) => cell ?? NaN) }
  const levels = inNaturalOrder(cells.flatMap((cell) => (cell === null ? [] : String(cell))))
  const codeOf = (cell: Value | null): number =>
    cell === null ? NaN : levels.indexOf(String(cell))
  return { name, values: Float64Array.from(cells, codeOf), levels }
}
