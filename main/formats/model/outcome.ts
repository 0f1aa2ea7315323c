import type { Validating } from '../../contract/api/models'
import { InputError } from '../../contract/errors'
import type { Note } from '../../contract/messages'
import { mainEndpoint } from '../../contract/table-import'
import type { SurvivalColumns } from '../../contract/tables'
import type { ClassOutcome, Outcome, SurvivalOutcome } from '../../engine/learning/dataset'
import { median, placesOf } from '../../engine/statistics/descriptive'
import { readEndpoints } from '../manifest/endpoints'
import { categoriesOf, findColumn, readSurvival, requireColumn, someOf, type Table } from '../table'
import { previewSurvival } from '../table/survival'
import { unitNamedIn } from '../table/times'
import { folded } from './columns'
import type { ModelFile } from './schema'

type Stored<Kind> = Extract<ModelFile['outcome'], { kind: Kind }>
type Classes = Stored<'classes'>['classes']

/** Halfway, by ratio, between the two closest units: a month is 4.3 weeks. */
const mostTimeRatio = 2

function sameValue(a: string, b: string): boolean {
  return folded(a) === folded(b) || Number(a) === Number(b)
}

/** Without the spaces, and the marks that join words. `IDH+` and `IDH-` stay apart. */
const letters = (text: string): string => folded(text).replace(/\s|(?<=\p{L})[._-](?=\p{L})/gu, '')

/** The user's values replace the model's, since another hospital may code its classes otherwise. */
function meaningsOf(classes: Classes, { negative, positive }: Validating): Classes {
  const sides = [negative, positive]
  if (sides.flat().length === 0)
    return classes.map((own) => ({ ...own, values: [own.name, ...own.values] }))
  if (classes.length > 2) {
    throw new InputError(
      `--positive and --negative suit two classes, and the model has: ${someOf(classes.map(({ name }) => name))}. Give the table's classes those names.`,
    )
  }
  const both = negative.find((value) => positive.some((other) => sameValue(value, other)))
  if (both) throw new InputError(`"${both}" is in both --positive and --negative. Put it in one.`)
  return classes.map(({ name }, label) => ({
    name,
    values: sides[label],
    rest: sides[label].length === 0,
  }))
}

function classesIn(
  table: Table,
  stored: Stored<'classes'>,
  settings: Validating,
  notes: Note[],
): ClassOutcome {
  const { target } = settings
  const column = target ? requireColumn(table, target) : findColumn(table, ...stored.columns)
  if (!column) {
    throw new InputError(
      `${table.path} has no "${stored.columns[0]}" to give each patient's true class. Name the column that does with --target.`,
    )
  }
  const meanings = meaningsOf(stored.classes, settings)
  const classes = meanings.map(({ name }) => name)
  const labels = new Int32Array(table.rowCount).fill(-1)
  const listed = meanings.flatMap(({ values }) => values)
  const read = [...placesOf(categoriesOf(column))].flatMap(([value, rows]) => {
    if (value === null) return []
    const named = meanings.findIndex(({ values }) => values.some((own) => sameValue(own, value)))
    const label = named >= 0 ? named : meanings.findIndex(({ rest }) => rest)
    const alike = named < 0 && label >= 0 && listed.find((own) => letters(own) === letters(value))
    if (alike) {
      throw new InputError(
        `${table.path}: "${value}" in column "${column.name}" may mean "${alike}", but would count as ${classes[label]}. Spell them alike, or list the values of each class with --negative and --positive.`,
      )
    }
    for (const row of rows) labels[row] = label
    return `${value} = ${label < 0 ? 'left out' : classes[label]} (${rows.length})`
  })
  const reading = `"${column.name}": ${read.length > 0 ? someOf(read, 20) : 'no values'}.`
  if (new Set(labels.filter((label) => label >= 0)).size < 2) {
    const cure =
      classes.length > 2
        ? 'write the values as the model does'
        : 'say what the values mean with --positive and --negative'
    throw new InputError(
      `${table.path}: validation needs patients of at least two of the classes ${someOf(classes)}, and reads ${reading} Check --target, or ${cure}.`,
    )
  }
  notes.push(reading)
  return { kind: 'classes', classes, labels }
}

/** Another site's 1 may be a death, although training's was not. */
function refuseReversedCodes(
  table: Table,
  plain: SurvivalColumns,
  inherited: SurvivalColumns,
): void {
  const [own, trained] = [plain, inherited].map(
    (columns) => previewSurvival(table, columns).summary.coding,
  )
  const reversed = own.find(
    ({ meaning }, n) => [meaning, trained[n].meaning].sort().join() === 'censored,event',
  )
  if (reversed) {
    throw new InputError(
      `${table.path}: in column "${plain.event}", ${reversed.value} usually means "${reversed.meaning}", but training's codes make it the opposite. Say which values are events with --event-values.`,
    )
  }
}

/**
 * Calibration and a survival cut need the true unit. With none stated, training's is taken only for
 * the same column, and only where that puts the events on the model's scale.
 */
function requireUnit(
  table: Table,
  { fitted }: ModelFile,
  { columns: trained, cutDays }: Stored<'survival'>,
  { time, unit }: SurvivalColumns,
  { days, events }: SurvivalOutcome,
): void {
  if (time === undefined || (unit === undefined && unitNamedIn(time))) return
  const scale = cutDays ?? median(fitted?.model.horizonsDays ?? [])
  const ratio = median(days.filter((own, row) => own >= 0 && events[row])) / scale
  if (sameValue(trained.time ?? '', time) && Math.max(ratio, 1 / ratio) < mostTimeRatio) return
  const training = trained.time
    ? ` Training read "${trained.time}" in ${trained.unit ?? unitNamedIn(trained.time) ?? 'days'}.`
    : ''
  throw new InputError(
    `${table.path}: the unit of column "${time}" is not plain, and the scores depend on it.${training} Give this table's with --unit.`,
  )
}

/** Unless options name them: those of a study's endpoint, or those of the training table. */
function survivalColumnsIn(
  table: Table,
  { endpoint, columns }: Stored<'survival'>,
  asked: SurvivalColumns,
): SurvivalColumns {
  if (asked.time ?? asked.start) return asked
  const given = Object.entries(asked).filter(([, value]) => (value as unknown) !== undefined)
  const known = (name: string): SurvivalColumns | undefined =>
    readEndpoints(table, undefined).find(({ preview }) => sameValue(preview.name, name))?.preview
      .columns
  const isPresent = [columns.time, columns.start, columns.event].every(
    (name) => name === undefined || findColumn(table, name),
  )
  const found = endpoint === null ? (isPresent ? columns : undefined) : known(endpoint)
  if (found) {
    // Training's order of dates and lack of censoring say nothing of these patients.
    const { time, censoredTime, start, end, event, eventValues, censoredValues, ignoredValues } =
      found
    // A coding that is given replaces the whole of training's, which could contradict it.
    const recoded = asked.eventValues ?? asked.censoredValues
    const coding = recoded ? {} : { eventValues, censoredValues, ignoredValues }
    const chosen = { time, censoredTime, start, end, event, ...Object.fromEntries(given) }
    const inherited = { ...coding, ...chosen }
    if (!recoded) refuseReversedCodes(table, chosen, inherited)
    return inherited
  }
  const guess = known(mainEndpoint)
  const example = guess?.event ? `, as in --time "${guess.time}" --event "${guess.event}"` : ''
  throw new InputError(
    `${table.path} has no columns that plainly hold the model's endpoint (${endpoint ?? columns.time ?? columns.start}). Name them with --time and --event${example}.`,
  )
}

function survivalIn(
  table: Table,
  file: ModelFile,
  stored: Stored<'survival'>,
  asked: SurvivalColumns,
  notes: Note[],
): SurvivalOutcome {
  const named = survivalColumnsIn(table, stored, asked)
  const isTrainings = sameValue(stored.columns.time ?? '', named.time ?? '')
  const columns = { ...named, unit: named.unit ?? (isTrainings ? stored.columns.unit : undefined) }
  const { days, events, summary } = readSurvival(table, columns)
  const outcome = { kind: 'survival', days, events } as const
  if (!asked.unit) requireUnit(table, file, stored, columns, outcome)
  notes.push(...summary.notes)
  return outcome
}

/** A row with no outcome has the label −1, or NaN days. */
export function outcomeIn(
  table: Table,
  file: ModelFile,
  settings: Validating,
  notes: Note[],
): Outcome {
  const { outcome } = file
  return outcome.kind === 'classes'
    ? classesIn(table, outcome, settings, notes)
    : survivalIn(table, file, outcome, settings.survival, notes)
}
