import type { Application } from '../../contract/api/models'
import { InputError } from '../../contract/errors'
import type { JobInput } from '../../contract/jobs'
import type { CaseSource } from '../../contract/jobs/models'
import { nameTheLabels } from '../../rules/labels'
import { message } from '../../contract/messages'
import { type Predictors, takePredictors } from '../../engine/learning/dataset'
import { inputsOf, withNewSite } from '../../engine/model/inputs'
import { placesOf } from '../../engine/statistics/descriptive'
import type { FinalModel } from '../../engine/validation/fitting/final-model'
import { imageColumnsOf } from '../../formats/manifest/image-columns'
import { type OpenModel, readModel, requireFitted } from '../../formats/model'
import { inputColumns, matchNames, withModelNames } from '../../formats/model/columns'
import { findColumn, readTable, type Table, type TableColumn } from '../../formats/table'
import { flattened, readJoined } from '../../formats/table/join'
import { fillColumns, refuseEmptyInputs } from './empty-inputs'
import { scanTable } from './scan-table'
import { sitesIn } from './sites'

export interface Sample {
  /** The sample's rows in the table. If there are several, they vote. */
  readonly rows: readonly number[]
  readonly failure: string | null
}

/** New patients, as a model reads them. */
export interface Cases {
  /** The model, with the user's choice of how to treat new sites. */
  readonly model: FinalModel
  readonly table: Table
  readonly ids: TableColumn
  readonly samples: readonly Sample[]
  /**
   * The rows of the samples that did not fail. The columns are in the order of the model's inputs.
   */
  readonly predictors: Predictors
  /** The samples that did not fail, each with its row numbers (`places`) in `predictors`. */
  readonly usable: readonly (Sample & { readonly places: readonly number[] })[]
}

/**
 * Whether a table is a manifest of scans to measure. A table that has all the model's features is
 * not, even if it also names images.
 */
export async function isManifest({
  modelPath,
  path,
  settings,
}: JobInput<'models.isManifest'>): Promise<boolean> {
  const opened = await readModel(modelPath)
  const features = inputsOf(requireFitted(opened).model).filter(({ role }) => role === 'feature')
  if (!opened.file.recipe) return false
  const table = await readTable(path, settings.reading)
  const [wanted, offered] = [features, table.columns].map((own) => own.map(({ name }) => name))
  const mapped = settings.columnNames.map(({ model }) => model)
  const hasAll =
    wanted.length > 0 && !matchNames(wanted, [...offered, ...mapped]).includes(undefined)
  return !hasAll && imageColumnsOf(table, table.columns).length > 0
}

/** Reads a table of new patients, and adds missing columns from any joined tables. */
async function readInputTable(
  path: string,
  { id, vote }: OpenModel['file']['rows'],
  settings: Application,
): Promise<{ table: Table; ids: TableColumn }> {
  const joined = await readJoined(path, settings, id)
  const whole = flattened(joined)
  const table = { ...whole, columns: withModelNames(path, whole.columns, settings.columnNames) }
  if (!vote || table.columns.includes(joined.ids)) return { table, ids: joined.ids }
  throw new InputError(`${path} has no "${id}" to say which rows vote together.`, {
    action: 'Name that column',
    setting: 'id',
  })
}

export async function readCases(
  opened: OpenModel,
  source: CaseSource,
  settings: Application,
): Promise<Cases> {
  const fitted = requireFitted(opened).model
  const model = settings.newSite ? withNewSite(fitted, settings.newSite) : fitted
  const inputs = inputsOf(model)
  const fromFile = 'path' in source
  const { table, ids, failures } = fromFile
    ? { ...(await readInputTable(source.path, opened.file.rows, settings)), failures: [] }
    : scanTable(source, inputs)
  const columns = inputColumns(table, inputs, ids)
  const sites = sitesIn(table, model, opened.file.rows.site, settings)

  const votes = opened.file.rows.vote || !fromFile
  const keys = ids.texts.map((id, row) => (votes && id !== '' ? id : row))
  const isBlank = (row: number): boolean =>
    columns.every(({ values }) => !Number.isFinite(values[row]))
  const samples = [...placesOf(keys).values()].map((rows): Sample => {
    const failure = failures.at(rows[0])
    if (failure) return { rows, failure }
    const where = fromFile ? `, in row ${table.rowNumbers[rows[0]]}` : ''
    if (columns.length > 0 && rows.every(isBlank))
      return { rows, failure: `No value for any of the model's inputs${where}` }
    const siteless = rows.some((row) => sites?.[row] === null)
    return { rows, failure: siteless ? `No site, which ComBat needs${where}` : null }
  })
  let next = 0
  const usable = samples
    .filter(({ failure }) => failure === null)
    .map((sample) => ({ ...sample, places: sample.rows.map(() => next++) }))
  const everyRow = { rowCount: table.rowCount, columns, sites: sites?.map(String) }
  const predictors = takePredictors(
    everyRow,
    usable.flatMap(({ rows }) => rows),
  )
  const empty = new Set(
    predictors.columns.flatMap(({ name, values }) => (values.some(Number.isFinite) ? [] : name)),
  )
  const patients = findColumn(table, 'patient') ?? ids
  refuseEmptyInputs(
    table.path,
    opened.file.training.inputs,
    usable.map(({ rows: [row] }) => patients.texts[row] || `row ${row}`),
    (name) => empty.has(name),
    fromFile ? fillColumns : message('Check that the masks hold their regions.', nameTheLabels),
  )
  return { model, table, ids, samples, predictors, usable }
}
