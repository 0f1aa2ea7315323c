import { type Command, Option } from 'commander'
import { parseInput } from '../contract/parse-input'
import {
  classOptions,
  dateOrder,
  personOptions,
  type SurvivalColumns,
  survivalColumns,
  type TableOptions,
  tableOptions,
  timeUnit,
} from '../contract/tables'
import { commaList, moreNames } from './arguments'

const help = (setting: keyof SurvivalColumns): string =>
  survivalColumns.shape[setting].description ?? ''

/** Every choice that reading an endpoint can ask for. */
export function addSurvivalOptions(command: Command): Command {
  return command
    .option('--time <column>', help('time'))
    .option('--event <column>', help('event'))
    .addOption(new Option('--unit <unit>', help('unit')).choices(timeUnit.options))
    .option('--censored-time <column>', help('censoredTime'))
    .option('--start <column>', help('start'))
    .option('--end <column>', help('end'))
    .addOption(new Option('--date-order <order>', help('dateOrder')).choices(dateOrder.options))
    .option('--event-values <a,b>', help('eventValues'), commaList)
    .option('--censored-values <a,b>', help('censoredValues'), commaList)
    .option('--ignored-values <a,b>', help('ignoredValues'), commaList)
    .option('--all-events', help('allEvents'))
}

/** Picks the endpoint's settings out of a command's options. */
export function survivalColumnsOf(options: SurvivalColumns): SurvivalColumns {
  return parseInput(survivalColumns.strip(), options)
}

export function addClassOptions(command: Command): Command {
  const { positive, negative, leaveOut } = classOptions.shape
  return command
    .option('--positive <a,b>', positive.description ?? '', moreNames)
    .option('--negative <a,b>', negative.description ?? '', moreNames)
    .option('--leave-out <a,b>', leaveOut.description ?? '', moreNames)
}

export function addPersonOptions(command: Command): Command {
  const { patient, patientSeparator } = personOptions.shape
  return command
    .option('--patient <column>', patient.description)
    .option('--patient-separator <text>', patientSeparator.description)
}

export function addTableOptions(command: Command): Command {
  const { sheet, decimal } = tableOptions.shape
  return command
    .option('--sheet <name>', sheet.description)
    .addOption(
      new Option('--decimal <mark>', decimal.description).choices(decimal.unwrap().options),
    )
}

export function tableOptionsOf({ sheet, decimal }: TableOptions): TableOptions {
  return { sheet, decimal }
}
