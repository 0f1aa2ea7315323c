import type { Value, Variable } from '../../contract/cohort'
import type { PlanValues } from '../../contract/jobs/studies'
import type { PlannedCase, RunPlan } from '../../contract/run'
import { inOneSpelling, levelsOf } from '../../engine/cohort/categories'
import type { Column, Outcome } from '../../engine/learning/dataset'
import { vectors } from '../../engine/learning/vectors'
import type { Details } from '../../engine/study/measurement'
import {
  type ExamRecord,
  featureColumnsFrom,
  presenceColumn,
  rowOrigins,
} from '../../engine/study/tabulate'
import { sameText } from './findings'

export interface TableRow {
  readonly case: PlannedCase
  readonly sample: string
  /** An index into the plan's classes; null where the outcome is survival, or not known. */
  readonly label: number | null
  /** The row's index within its sample, which has one row per time point or voxel. */
  readonly row: number
  readonly tumourVolumeMm3: number
  readonly details: Details
}

/** The cases of a plan that were measured, as rows and columns. */
export interface PlanTable {
  readonly rows: readonly TableRow[]
  readonly features: readonly Column[]
  readonly covariates: readonly Column[]
  readonly replicates: readonly (readonly Column[])[]
  /**
   * How many of the replicates, from the first, are other readers' masks. The rest are grown or
   * shrunk masks.
   */
  readonly readerReplicates: number
  readonly valuesOf: (variable: string) => (Value | null)[]
}

const unmeasured: ExamRecord = {
  exam: {
    samples: [{ label: null, rowCount: 1, baselineRows: null, tumourVolumeMm3: NaN }],
    values: new Float64Array(),
  },
  baseline: null,
}

function covariateColumn({ name, type }: Variable, values: readonly (Value | null)[]): Column {
  if (type === 'number') {
    return {
      name,
      role: 'covariate',
      values: Float64Array.from(values, (value) => Number(value ?? NaN)),
    }
  }
  const levels = levelsOf(values.map((value) => value?.toString() ?? null))
  const codes = Float64Array.from(values, (value) =>
    value === null ? NaN : levels.indexOf(String(value)),
  )
  return { name, role: 'covariate', values: codes, levels }
}

/** Each case's value of one of the plan's variables, with one spelling for each category. */
export function valuesIn(
  plan: RunPlan,
  cases: readonly PlannedCase[],
  variable: string,
): (Value | null)[] {
  const place = plan.variables.findIndex(({ name }) => name === variable)
  const values = cases.map((item) => item.values[place])
  if (plan.variables[place].type === 'number') return values
  return inOneSpelling(values.map((value) => value?.toString() ?? null))
}

/** The columns that need no measuring, with a row for each of `cases`. */
export function knownColumns(
  plan: RunPlan,
  cases: readonly PlannedCase[],
): { imported: Column[]; covariates: Column[] } {
  const { importedFeatures, importedLevels = {} } = plan
  const columns = vectors(importedFeatures.length, cases.length)
  cases.forEach(({ imported }, row) => {
    for (let n = 0; n < columns.length; n++) columns[n][row] = imported[n] ?? NaN
  })
  return {
    imported: columns.map((values, n) => {
      const name = importedFeatures[n]
      const levels = Object.hasOwn(importedLevels, name) && { levels: importedLevels[name] }
      return { name, role: 'feature', values, ...levels }
    }),
    covariates: plan.variables
      .filter(({ name }) => plan.covariates.includes(name))
      .map((variable) => covariateColumn(variable, valuesIn(plan, cases, variable.name))),
  }
}

export function survivalOf(rows: readonly Pick<PlannedCase, 'survival'>[]): {
  days: Float64Array
  events: Uint8Array
} {
  return {
    days: Float64Array.from(rows, ({ survival }) => survival?.days ?? NaN),
    events: Uint8Array.from(rows, ({ survival }) => Number(survival?.event ?? false)),
  }
}

/** The outcome of the given rows. */
export function outcomeOf(
  { study, classes }: RunPlan,
  rows: readonly Pick<PlannedCase, 'label' | 'survival'>[],
): Outcome {
  return study.outcome?.use === 'survival'
    ? { kind: 'survival', ...survivalOf(rows) }
    : { kind: 'classes', classes, labels: Int32Array.from(rows, ({ label }) => label ?? -1) }
}

export function planTable(plan: RunPlan, values: PlanValues): PlanTable {
  const recordOf = (
    { readings }: PlannedCase,
    reader: number,
    margin: number,
  ): ExamRecord | null => {
    const reading = readings.at(reader)
    if (!reading) return readings.length === 0 ? unmeasured : null
    const exam = values[reading.exam]?.[margin]
    const baseline = reading.baseline === null ? null : values[reading.baseline]?.[margin]
    return exam && baseline !== undefined ? { exam, baseline } : null
  }
  const cases = plan.cases.filter((item) => recordOf(item, 0, 0))
  const recordsOf = (reader: number, margin: number): (ExamRecord | null)[] =>
    cases.map((item) => recordOf(item, reader, margin))
  const origins = rowOrigins(recordsOf(0, 0).filter((record) => record !== null))
  const rows = origins.map(({ record, sample, row }): TableRow => {
    const item = cases[record]
    const shared = { case: item, row, tumourVolumeMm3: sample.tumourVolumeMm3, details: sample }
    const drawn = plan.exams
      .at(item.readings.at(0)?.exam ?? 0)
      ?.labels.find(({ value }) => value === sample.label)
    if (!drawn) return { ...shared, sample: item.name, label: item.label }
    const label = plan.classes.findIndex(
      (name) => sameText(name, drawn.name) || sameText(name, drawn.value),
    )
    return { ...shared, sample: `${item.name} ${drawn.name}`, label }
  })

  const rowCases = rows.map((row) => row.case)
  const valuesOf = (variable: string): (Value | null)[] => valuesIn(plan, rowCases, variable)
  const { imported, covariates } = knownColumns(plan, rowCases)
  const presence = plan.recipe.regions
    .filter(({ name }) => origins.some(({ sample }) => sample.absent?.includes(name)))
    .map(({ name }) => presenceColumn(name, origins))
  const measured = featureColumnsFrom(plan.recipe, origins, recordsOf(0, 0))
  const features = [...measured, ...presence, ...imported]
  const readers = cases.reduce((most, { readings }) => Math.max(most, readings.length), 1)
  const replicates = [
    ...Array.from({ length: readers - 1 }, (_, n) => recordsOf(n + 1, 0)),
    ...plan.marginsMm.slice(1).map((_, n) => recordsOf(0, n + 1)),
  ].map((records) => featureColumnsFrom(plan.recipe, origins, records))
  return { rows, features, covariates, replicates, readerReplicates: readers - 1, valuesOf }
}
