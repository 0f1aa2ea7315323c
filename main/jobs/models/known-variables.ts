import { type Column, takeNumbers } from '../../engine/learning/dataset'
import { mergedNames } from '../../engine/learning/levels'
import { type InputSummary, summariseColumn } from '../../engine/model/distribution'
import type { Comparators } from '../../engine/model/external-comparison'
import type { Characteristic } from '../../engine/model/external-validation'
import type { Input } from '../../engine/model/inputs'
import { type FittedBaseline, predictBaseline, variablesOf } from '../../engine/model/reference'
import type { Adjustment } from '../../engine/validation/inference/score-ratios'
import { volumeOnly } from '../../engine/validation/reference/baselines'
import { volumeName, volumeVariables } from '../../engine/validation/reference/variables'
import { categoriesAmong, inputColumns, matchNames } from '../../formats/model/columns'
import type { ModelFile } from '../../formats/model/schema'
import { categoriesOf, type TableColumn } from '../../formats/table'
import type { Cases } from './cases'
import type { ScoredCases } from './scored-cases'

const role = 'covariate' as const

function categoryColumn(name: string, names: readonly (string | null)[]): Column {
  const levels = [...new Set(names)].filter((own) => own !== null).sort()
  return {
    name,
    role,
    levels,
    values: Float64Array.from(names, (own) => (own === null ? NaN : levels.indexOf(own))),
  }
}

/**
 * Reads the scored patients' other variables from the validation table: those that are not just
 * model inputs.
 */
export class KnownVariables {
  /** The table's rows of each scored sample, one after another. */
  private readonly rows: number[]

  constructor(
    private readonly file: ModelFile,
    private readonly cases: Cases,
    private readonly chosen: ScoredCases,
    private readonly siteColumn: TableColumn | undefined,
  ) {
    this.rows = chosen.scored.flatMap((n) => cases.usable[n].rows)
  }

  /** The variable's column name in the training data. */
  private columnName(name: string): string {
    return name === volumeName ? (this.file.reference?.volumeColumn ?? name) : name
  }

  private find(name: string): TableColumn | undefined {
    const { columns } = this.cases.table
    const offered = columns.map((column) => column.name)
    const found = [this.columnName(name), name].map((own) => matchNames([own], offered)[0])
    return columns.find((column) => column.name === (found[0] ?? found[1]))
  }

  /** The column's rows for the scored patients. Undefined if none has a value. */
  private ofScored(column: Column): Column | undefined {
    const values = takeNumbers(column.values, this.rows)
    return values.some(Number.isFinite) ? { ...column, values } : undefined
  }

  /** A variable as the baselines read it, with its reference level first. */
  private inTraining(name: string): Input | undefined {
    return this.file.reference?.baselines.flatMap(variablesOf).find((input) => input.name === name)
  }

  /** Reads a variable as it is in the table, as numbers or as categories. */
  private described(name: string, known?: readonly string[]): Column | undefined {
    const column = this.find(name)
    if (!column) return undefined
    const merges = this.inTraining(name)?.merges
    return this.ofScored(
      column.numbers && !known
        ? { name, role, values: column.numbers }
        : categoryColumn(name, mergedNames(categoriesAmong(known ?? [], column), merges)),
    )
  }

  /**
   * Reads a variable as a baseline model's input. New sites and scanners are accepted, but a
   * different coding of a clinical variable is refused.
   */
  private forBaseline(input: Input): Column | undefined {
    const { name, levels } = input
    const { reference } = this.file
    const { table, ids } = this.cases
    if (name === reference?.siteVariable) {
      const sites = this.siteColumn && categoriesAmong(levels ?? [], this.siteColumn)
      return categoryColumn(
        name,
        this.rows.map((row) => sites?.[row] ?? null),
      )
    }
    if (levels && reference?.acquisition.some((own) => own.name === name))
      return this.described(name, levels)
    const column = this.find(name)
    const read = column && inputColumns(table, [{ ...input, name: column.name }], ids)[0]
    const own = read && this.ofScored({ ...read, name })
    const isVolume =
      name === volumeName && reference?.baselines.some((baseline) => baseline.name === volumeOnly)
    return own && isVolume ? volumeVariables({ volume: own.values })[0] : own
  }

  summary(name: string, training: InputSummary | null): Characteristic {
    const column = this.described(
      name,
      training?.levels?.map((level) => level.name),
    )
    const { ofRow, patients } = this.chosen.samples
    const external =
      column &&
      summariseColumn(
        column,
        Array.from(ofRow, (sample) => patients[sample]),
      )
    return { name, training, external: external ?? null }
  }

  /** The category of each scored sample. */
  categories(column: TableColumn): (string | null)[] {
    const all = categoriesOf(column)
    return this.chosen.samples.rows.map(([row]) => all[this.rows[row]])
  }

  /**
   * The variables to adjust for, by scored sample: the clinical variables that the table has, then
   * volume and site.
   */
  adjustment(clinical: readonly InputSummary[]): Adjustment {
    const firstRows = this.chosen.samples.rows.map(([row]) => row)
    const bySample = (column: Column): Column => ({
      ...column,
      values: takeNumbers(column.values, firstRows),
    })
    const covariates = clinical.flatMap(({ name, levels }) => {
      const column = this.described(
        name,
        levels?.map((level) => level.name),
      )
      return column ? { ...bySample(column), reference: this.inTraining(name)?.levels?.at(0) } : []
    })
    const volume = this.described(volumeName)
    const sites = this.siteColumn && this.categories(this.siteColumn)
    const others = [
      ...volumeVariables({ volume: volume?.levels ? undefined : volume?.values }).map(bySample),
      ...(sites && new Set(sites).size > 1 ? [categoryColumn('site', sites)] : []),
    ]
    return { covariates, others }
  }

  /**
   * A baseline model's predictions. If the table lacks a variable, its name is added to `absent`
   * and the result is undefined.
   */
  predict(
    baseline: FittedBaseline,
    absent: Set<string>,
  ): Comparators['baselines'][number] | undefined {
    const inputs = variablesOf(baseline)
    const columns = inputs.flatMap((input) => {
      const column = this.forBaseline(input)
      if (!column) absent.add(this.columnName(input.name))
      return column ?? []
    })
    if (columns.length < inputs.length) return undefined
    const variables = { rowCount: this.rows.length, columns }
    return {
      name: baseline.name,
      predictions: predictBaseline(baseline, variables, this.chosen.samples.rows),
    }
  }
}
