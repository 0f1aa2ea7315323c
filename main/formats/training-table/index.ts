import type { Cohort } from '../../contract/cohort'
import { InputError } from '../../contract/errors'
import type { ImportedFeatures } from '../../contract/jobs/studies'
import type { Note } from '../../contract/messages'
import type { StudyInput } from '../../contract/study'
import type { SurvivalColumns } from '../../contract/tables'
import type { TrainingTable } from '../../contract/training-table'
import { classesFromSides, maxClasses } from '../../engine/cohort/classes'
import { categoriesOf, guessedIds, readSurvival, requireIds } from '../table'
import { flattened, readJoined } from '../table/join'
import { evidenceIn, peopleIn } from '../table/people'
import { censoredTimeIn, type TableSurvival } from '../table/survival'
import { cohortOfRows } from './cohort-of-rows'
import { featuresIn } from './features'
import { type Located, NamedColumns, requireModelInput } from './named-columns'

/** A table of features as a cohort with no images, and the study that the options describe. */
export interface TableStudy {
  readonly cohort: Cohort
  readonly features: ImportedFeatures
  readonly study: StudyInput
  readonly idName: string
  readonly notes: Note[]
}

function survivalIn(named: NamedColumns, settings: SurvivalColumns): TableSurvival | undefined {
  const { time, start, end, event, censoredTime } = settings
  const columns = [time, start, end, event, censoredTime].flatMap((name) =>
    name ? [named.require(name)] : [],
  )
  if (columns.length === 0) return undefined
  const [{ table }] = columns
  const second = censoredTimeIn(table, settings)
  if (second) named.require(second)
  return readSurvival(table, settings)
}

function classOutcomeOf(
  { table, column }: Located,
  settings: TrainingTable,
): StudyInput['outcome'] {
  const where = `${table.path}: column "${column.name}"`
  const classes = classesFromSides(where, categoriesOf(column), settings)
  const chooseTarget = { action: 'Choose another column', setting: 'target' }
  if (classes.length < 2) throw new InputError(`${where} does not hold two classes.`, chooseTarget)
  if (classes.length > maxClasses) {
    throw new InputError(
      `${where} has ${classes.length} different values, and there can be at most ${maxClasses} classes.`,
      { action: 'Group them into two', setting: 'positive' },
      { action: 'Predict a time to an event', setting: 'time' },
    )
  }
  const listed = classes.map(({ name, values }) => ({ name, values: [...values] }))
  return { use: 'classes', variable: column.name, classes: listed }
}

/** Reads a table of features and any joined tables, with notes on how the columns were used. */
export async function readTableStudy(
  settings: TrainingTable,
  subgroups: readonly string[],
): Promise<TableStudy> {
  const joined = await readJoined(settings.path, settings)
  const { notes } = joined
  const table = flattened(joined)
  const ids = (settings.id === undefined && !settings.vote ? guessedIds : requireIds)(
    table,
    joined.ids,
  )
  if (settings.vote && settings.id === undefined && new Set(ids).size === ids.length) {
    throw new InputError(
      `${table.path}: no two rows have the same "${joined.ids.name}", so none can vote together.`,
      {
        action: 'Name the column that says which rows vote together',
        setting: 'id',
      },
    )
  }
  const named = new NamedColumns(joined)
  const optional = (name?: string): Located[] => (name ? [named.require(name)] : [])

  const survival = survivalIn(named, settings.survival)
  const target = optional(settings.target).at(0)
  const chooseTarget = { action: 'Choose the column of classes', setting: 'target' }
  if (!target && !survival) {
    throw new InputError('Say what to predict.', chooseTarget, {
      action: 'Choose the column of survival times',
      setting: 'time',
    })
  }
  if (!target && settings.positive.length + settings.negative.length > 0) {
    throw new InputError(
      'Positive and negative values belong to a column of classes.',
      chooseTarget,
      {
        action: "List an event column's events",
        setting: 'eventValues',
      },
    )
  }
  const outcome = target ? classOutcomeOf(target, settings) : ({ use: 'survival' } as const)
  const covariates = settings.covariates.map((name) => requireModelInput(named.require(name)))
  const [site, volume] = [settings.site, settings.volume].map(
    (name) => optional(name).at(0)?.column,
  )
  if (settings.patient !== joined.ids.name) optional(settings.patient)
  const groupings = subgroups.map((name) => named.require(name).column)
  const variables = [
    ...new Set([target?.column, ...covariates, site, volume, ...groupings]),
  ].filter((column) => column !== undefined)

  const unnamed = table.columns.filter((column) => !named.taken.has(column))
  const evidence = evidenceIn(ids, unnamed, site)
  const { people, ...found } = peopleIn(table, joined.ids, settings, evidence)
  const features = featuresIn(joined, named.taken, settings)
  if (features.columns.length + covariates.length === 0) {
    throw new InputError(`${table.path} has no numeric column left to use as a feature.`, {
      action: 'Choose the features',
      setting: 'features',
    })
  }
  const numbered = table.columns.includes(joined.ids)
    ? []
    : ['The table has no ids, so its rows are named by their numbers.']
  const rows = { ids, people, rowNumbers: table.rowNumbers, variables, survival, features }
  const made = cohortOfRows(rows)
  return {
    ...made,
    study: {
      outcome,
      covariates: covariates.map(({ name }) => name),
      site: site?.name,
      volume: volume?.name,
      featureTables: [made.features.name],
      measurements: [],
      exams: 'each',
    },
    idName: joined.ids.name,
    notes: [...notes, ...numbered, ...(survival?.summary.notes ?? []), ...found.notes],
  }
}
