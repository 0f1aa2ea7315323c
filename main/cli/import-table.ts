import { type Command, Option } from 'commander'
import type { CallInput, Invoke } from '../contract/api'
import { parseInput } from '../contract/parse-input'
import { tableImport, type TablePreview } from '../contract/table-import'
import type { SurvivalColumns } from '../contract/tables'
import { commaList } from './arguments'
import { effectLines, resultLine } from './import-lines'
import { aligned } from './in-workspace'
import {
  addPersonOptions,
  addSurvivalOptions,
  addTableOptions,
  survivalColumnsOf,
} from './table-options'
import { worded } from './wording'

type Settings = CallInput<'tables.import'>

export type TableImportOptions = Omit<Settings, 'path' | 'endpoints'> &
  SurvivalColumns & { readonly endpoint?: string; readonly survival: boolean }

const help = (setting: keyof Settings): string => tableImport.shape[setting].description ?? ''

/** A column's name may hold a comma, as "Surname, first name" does. */
const addName = (name: string, earlier: string[] = []): string[] => [...earlier, name]

export function addTableImportOptions(command: Command): void {
  addPersonOptions(addTableOptions(command.optionsGroup('For a table:')))
    .option('--id <column>', help('id'))
    .option('--exam <column>', help('exam'))
    .option('--exam-separator <mark>', help('examSeparator'))
    .option('--match-on <variable>', help('matchOn'))
    .addOption(new Option('--unmatched <choice>', help('unmatched')).choices(['add', 'skip']))
    .addOption(
      new Option('--repeated <choice>', help('repeated')).choices(['agree', 'first', 'last']),
    )
    .addOption(new Option('--kind <kind>', help('kind')).choices(['clinical', 'features']))
    .option('--skip <columns>', help('skip'), commaList)
    .option('--keep <column>', `${help('keep')} Repeat for more.`, addName)
    .option('--categories <columns>', help('categories'), commaList)
    .option('--numbers <columns>', help('numbers'), commaList)
    .option('--replace-edits', help('replaceEdits'))
  addSurvivalOptions(command.optionsGroup('For survival in a table:'))
    .option('--endpoint <name>', 'The endpoint that these options describe (default: overall).')
    .option('--no-survival', 'Read no endpoint.')
}

function settingsOf(path: string, options: TableImportOptions): Settings {
  const columns = survivalColumnsOf(options)
  const described = options.endpoint !== undefined || Object.keys(columns).length > 0
  const endpoints = described ? [{ ...columns, name: options.endpoint }] : undefined
  return parseInput(tableImport.strip(), {
    ...options,
    path,
    endpoints: options.survival ? endpoints : [],
  })
}

function previewLines({
  kind,
  rowCount,
  patientCount,
  columns,
  join,
  notes,
}: TablePreview): string[] {
  const features = columns.filter(({ use }) => use === 'feature').length
  return [
    `A ${kind === 'manifest' ? kind : `${kind.replace(/s$/, '')} table`} of ${rowCount} rows and ${patientCount} ids, of which the cohort has ${join.matched}.`,
    ...aligned([
      ['column', 'type', 'use', 'missing', 'commonest values'],
      ...columns
        .filter(({ use }) => use !== 'feature')
        .map(({ name, type, use, missing, values }) => [
          name,
          type,
          use,
          missing,
          values
            .slice(0, 4)
            .map(([value, count]) => `${value.slice(0, 30)} (${count})`)
            .join(', '),
        ]),
    ]),
    ...(features > 0 ? [`Features: ${features}.`] : []),
    ...notes.map(worded),
  ]
}

export async function importTable(
  invoke: Invoke,
  path: string,
  options: TableImportOptions,
  dryRun: boolean,
): Promise<string[]> {
  const settings = settingsOf(path, options)
  if (dryRun) {
    const preview = await invoke('tables.preview', settings)
    return [...previewLines(preview), ...effectLines(preview.effects)]
  }
  const { preview, ...result } = await invoke('tables.import', settings)
  return [
    `Rows read: ${preview.rowCount}. Different ids: ${preview.patientCount}.`,
    resultLine(result),
  ]
}
