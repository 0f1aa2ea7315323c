import { InputError } from '../../contract/errors'
import type { Note } from '../../contract/messages'
import type { TrainingTable } from '../../contract/training-table'
import type { Column } from '../../engine/learning/dataset'
import { placesOf } from '../../engine/statistics/descriptive'
import { type CohortData, takeCohort } from '../../engine/validation/cohort-data'
import { copiesOutcome } from '../../engine/validation/outcome-copies'
import { someOf } from '../table'
import { categoriesAt, columnAt } from './columns'
import { featuresIn } from './features'
import { type JoinedTables, joinTables } from './joined'
import { classesIn, survivalIn } from './outcome'
import { patientsIn, withDuplicatesMerged } from './patients'

const volumeName =
  /(shape|morph[a-z]*)[_.-](mesh|voxel)?[_-]?volume$|^(tumou?r[ _]?)?volume([ _]?(mm3|ml|cc))?$/i

function volumeOf(
  tables: JoinedTables,
  chosen: string | undefined,
  columns: readonly Column[],
): Float64Array | undefined {
  const column = chosen
    ? columnAt(tables.require(chosen), 'feature')
    : columns.find(({ name, levels }) => !levels && volumeName.test(name))
  if (column?.levels)
    throw new InputError(`The volume "${column.name}" must be a column of numbers. Check --volume.`)
  if (column) tables.notes.push(`The volume-only baseline uses "${column.name}".`)
  return column?.values
}

/** Every feature is accounted for: by name where they are few, and otherwise by how their names begin. */
function describeFeatures(names: readonly string[]): string {
  const families =
    names.length > 30 ? names.map((name) => name.replace(/([_-])[^_-]*$/, '$1*')) : names
  const listed = [...placesOf(families)].map(([family, places]) =>
    places.length > 1 ? `${family} (${places.length})` : names[places[0]],
  )
  return `Features (${names.length}): ${someOf(listed, 200)}.`
}

/** `written` is each row's value of the target, before any were merged into a class. */
function withoutOutcomeCopies(
  data: CohortData,
  tables: JoinedTables,
  written?: readonly (string | null)[],
): CohortData {
  const { columns, outcome } = data.dataset
  const copies = columns.filter(copiesOutcome(outcome, written))
  const covariate = copies.find(({ role }) => role === 'covariate')
  if (covariate) {
    throw new InputError(
      `${tables.first.path}: the covariate "${covariate.name}" is a copy of the outcome. Leave it out.`,
    )
  }
  if (copies.length > 0) {
    tables.notes.push(
      `Not features, since they are copies of the outcome: ${someOf(copies.map(({ name }) => name))}.`,
    )
  }
  return {
    ...data,
    dataset: { ...data.dataset, columns: columns.filter((column) => !copies.includes(column)) },
  }
}

/** Reads a table of features, with any joined to it, and says what it took for what. */
export async function readCohortData(
  settings: TrainingTable,
  subgroups: readonly string[],
): Promise<{ data: CohortData; notes: Note[] }> {
  const tables = await joinTables(settings)
  const { ids, notes, first } = tables
  const survival = survivalIn(tables, settings.survival)
  const outcome = settings.target ? classesIn(tables, settings.target, settings) : survival
  if (!outcome)
    throw new InputError(
      'Say what to predict: --target for classes, or --time and --event for survival.',
    )
  if (!settings.target && settings.positive.length + settings.negative.length > 0) {
    throw new InputError(
      '--positive and --negative need --target. For an event column, use --event-values.',
    )
  }
  const patients = patientsIn(tables, settings)
  const located = new Map(
    settings.covariates.map((name) => tables.require(name)).map((own) => [own.column, own]),
  )
  const covariates = [...located.values()].map((own) => columnAt(own, 'covariate'))
  const sites = settings.site ? categoriesAt(tables.require(settings.site)) : undefined
  const variables = subgroups.map((name) => ({ name, values: categoriesAt(tables.require(name)) }))
  const features = featuresIn(tables, settings)
  const columns = [...covariates, ...features]

  const hasOutcome = (row: number): boolean =>
    outcome.kind === 'classes' ? outcome.labels[row] >= 0 : !Number.isNaN(outcome.days[row])
  const rows = ids.map((_, row) => row).filter(hasOutcome)
  const siteless = rows.find((row) => sites?.[row] === null)
  if (siteless !== undefined) {
    throw new InputError(
      `${first.path}, row ${first.rowNumbers[siteless]} has no "${settings.site}". Give every row a site.`,
    )
  }
  const samples = settings.vote ? ids : ids.map((_, row) => String(row))
  const everyRow: CohortData = {
    dataset: {
      rowCount: ids.length,
      columns,
      sites: sites?.map(String),
      patients: withDuplicatesMerged(tables, patients, features),
      samples,
      outcome,
    },
    sampleNames: ids,
    volume: volumeOf(tables, settings.volume, columns),
    survival: outcome === survival ? undefined : survival,
    variables,
  }
  const written = settings.target ? categoriesAt(tables.require(settings.target)) : undefined
  const data = withoutOutcomeCopies(
    takeCohort(everyRow, rows),
    tables,
    written && rows.map((row) => written[row]),
  )

  const { dataset } = data
  if (dataset.columns.length === 0) {
    throw new InputError(
      `${first.path} has no numeric column left to use as a feature. Check the table and the options.`,
    )
  }
  const repeated = [...placesOf(dataset.patients)]
    .filter(([, own]) => own.length > 1)
    .map(([patient]) => patient)
  const leftOut = ids.length - rows.length
  notes.push(
    describeFeatures(
      dataset.columns.filter(({ role }) => role === 'feature').map(({ name }) => name),
    ),
    ...(covariates.length > 0
      ? [`Covariates: ${covariates.map(({ name }) => name).join(', ')}.`]
      : []),
    `${rows.length} rows of ${new Set(dataset.patients).size} patients.${leftOut > 0 ? ` Rows left out for having no outcome: ${leftOut}.` : ''}`,
    ...(repeated.length > 0
      ? [`Patients with several rows, which stay in one fold: ${someOf(repeated)}.`]
      : []),
  )
  return { data, notes }
}
