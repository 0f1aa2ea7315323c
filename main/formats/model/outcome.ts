import type { Validating } from '../../contract/api/models'
import { InputError } from '../../contract/errors'
import type { Note } from '../../contract/messages'
import { mainEndpoint } from '../../contract/table-import'
import type { SurvivalColumns } from '../../contract/tables'
import { valueKey } from '../../engine/cohort/categories'
import type { Outcome, SurvivalOutcome } from '../../engine/learning/dataset'
import { median } from '../../engine/statistics/descriptive'
import { readEndpoints } from '../manifest/endpoints'
import { findColumn, readSurvival, type Table } from '../table'
import { previewSurvival } from '../table/survival'
import { chooseUnit, unitNamedIn } from '../table/times'
import { classesIn } from './classes'
import type { ModelFile } from './schema'

type Stored<Kind> = Extract<ModelFile['outcome'], { kind: Kind }>

/** The geometric midpoint between the two closest units: a month is 4.3 weeks. */
const maxTimeRatio = 2

const sameValue = (a: string, b: string): boolean => valueKey(a) === valueKey(b)

/**
 * Refuses training's event codes if they reverse the usual meaning. At another site 1 may mean
 * death, even if it did not in training.
 */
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
      `${table.path}: in column "${plain.event}", ${reversed.value} usually means "${reversed.meaning}", but training's codes make it the opposite.`,
      { action: 'Say which values are events', setting: 'eventValues' },
    )
  }
}

/**
 * Calibration and a survival cut need the true time unit. If none is stated, training's unit is
 * used only if the column has the same name and the event times fit the model's scale.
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
  const ratio = median(days.filter((day, row) => day >= 0 && events[row])) / scale
  if (sameValue(trained.time ?? '', time) && Math.max(ratio, 1 / ratio) < maxTimeRatio) return
  const training = trained.time
    ? ` Training read "${trained.time}" in ${trained.unit ?? unitNamedIn(trained.time) ?? 'days'}.`
    : ''
  throw new InputError(
    `${table.path}: the unit of column "${time}" is not stated, and the scores depend on it.${training}`,
    chooseUnit,
  )
}

/**
 * The survival columns: as given in the options, or else those of the study's endpoint or of the
 * training table.
 */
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
    // Do not inherit training's date order or `allEvents`: they may not hold for these patients.
    const { time, censoredTime, start, end, event, eventValues, censoredValues, ignoredValues } =
      found
    // A coding from the user replaces all of training's coding, since the two could conflict.
    const recoded = asked.eventValues ?? asked.censoredValues
    const coding = recoded ? {} : { eventValues, censoredValues, ignoredValues }
    const chosen = { time, censoredTime, start, end, event, ...Object.fromEntries(given) }
    const inherited = { ...coding, ...chosen }
    if (!recoded) refuseReversedCodes(table, chosen, inherited)
    return inherited
  }
  const guess = known(mainEndpoint)
  throw new InputError(
    `${table.path} has no columns that are recognised as the model's endpoint (${endpoint ?? columns.time ?? columns.start}).`,
    { action: 'Choose the column of times', setting: 'time', value: guess?.time },
    { action: 'Choose the column of events', setting: 'event', value: guess?.event },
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
