import type { Value } from '../../contract/cohort'
import type { Description, PatientResponse } from '../../contract/description'
import { groupBy } from '../../rules/group-by'
import type { PlannedExam, RunPlan } from '../../contract/run'
import { featureColumnsOf } from '../../engine/study/columns'
import { partsOf } from '../../engine/study/protocol'
import { type Response, responsesOf } from '../../engine/tumour/response'
import { cellsOf } from './features-file'
import type { PlanTable, TableRow } from './plan-table'

export type NamedCells = readonly [name: string, cells: readonly (Value | null)[]]

const examOf = ({ exams }: RunPlan, row: TableRow): PlannedExam => exams[row.case.readings[0].exam]

/**
 * Each patient's treatment response. A patient whose first exam was not measured is skipped, since
 * a later exam cannot be the baseline.
 */
export function responsesIn(plan: RunPlan, { rows }: PlanTable): Description['responses'] {
  const byPatient = groupBy(
    rows.filter(({ row }) => row === 0),
    (row) => row.case.patientId,
  )
  return partsOf(plan.recipe)
    .filter(({ kind }) => kind.id === 'response')
    .flatMap(({ choice, reported }) =>
      reported.map((region) => ({
        region,
        patients: [...byPatient.values()].flatMap((own): PatientResponse[] => {
          const first = examOf(plan, own[0])
          if (own.length < 2 || first.baseline) return []
          const seen = own.flatMap(({ details }) => details.visits?.[region] ?? [])
          if (seen.length < own.length) return []
          const visits = responsesOf(seen, choice.minorResponse === true).map((response, n) => ({
            ...response,
            exam: examOf(plan, own[n]).names?.exam ?? '',
            sample: own[n].sample,
          }))
          return [{ patient: first.names?.patient ?? own[0].case.patient, visits }]
        }),
      })),
    )
    .filter(({ patients }) => patients.length > 0)
}

const responseCells: Readonly<Record<string, (response: Response) => Value | null>> = {
  new_lesions: ({ newLesions }) => newLesions,
  target_ml: ({ volume }) => volume.size,
  volume_from_baseline_percent: ({ volume }) => volume.fromBaselinePercent,
  volume_from_nadir_percent: ({ volume }) => volume.fromNadirPercent,
  response_by_volume: ({ volume }) => volume.category,
  target_product_mm2: ({ diameters }) => diameters.size,
  product_from_baseline_percent: ({ diameters }) => diameters.fromBaselinePercent,
  product_from_nadir_percent: ({ diameters }) => diameters.fromNadirPercent,
  response_by_diameters: ({ diameters }) => diameters.category,
}

/** Ten digits keep a count of voxels exact, and drop the noise of floating point. */
const tidy = (cell: Value | null): Value | null =>
  typeof cell === 'number' ? Number(cell.toPrecision(10)) : cell

/**
 * The columns of measurements.csv, with a row for each exam. Empty if the study has no measurement
 * of the mask alone.
 */
export function measurementColumns(
  plan: RunPlan,
  { rows, features }: PlanTable,
  responses: Description['responses'],
): NamedCells[] {
  const names = new Set(
    featureColumnsOf(plan.recipe)
      .filter(({ part }) => part.kind.reads === 'nothing')
      .map(({ name }) => name),
  )
  if (names.size === 0) return []
  const columns: NamedCells[] = [
    ['patient', rows.map((row) => examOf(plan, row).names?.patient ?? row.case.patient)],
    ['exam', rows.map((row) => examOf(plan, row).names?.exam ?? null)],
    ...features
      .filter(({ name }) => names.has(name))
      .map((column): NamedCells => [column.name, cellsOf(column)]),
    ...responses.flatMap(({ region, patients }) => {
      const bySample = new Map(
        patients.flatMap(({ visits }) => visits.map((visit) => [visit.sample, visit])),
      )
      return Object.entries(responseCells).map(([name, cellOf]): NamedCells => [
        `${region}_${name}`,
        rows.map(({ sample }) => {
          const response = bySample.get(sample)
          return response ? cellOf(response) : null
        }),
      ])
    }),
  ]
  return columns.map(([name, cells]) => [name, cells.filter((_, n) => rows[n].row === 0).map(tidy)])
}
