import { type Command, InvalidArgumentError, Option } from 'commander'
import type { CallInput, Invoke } from '../contract/api'
import type { FolderOptions, FolderPreview, PreviewImage, PreviewRow } from '../contract/folder'
import type { LabelNaming } from '../rules/labels'
import { absolutePath } from './arguments'
import { effectLines, type ImportFlags, resultLine } from './import-lines'
import { aligned } from './in-workspace'
import { worded } from './wording'

export interface FolderFlags
  extends
    ImportFlags,
    Partial<Pick<FolderOptions, 'acceptUnsure' | 'duplicates' | 'patientsFrom' | 'ids'>> {
  readonly rules?: string
  readonly choose?: FolderOptions['choices']
  readonly saveRules?: boolean
  readonly skipDamaged?: boolean
  readonly cohort?: string
  readonly labels?: LabelNaming
}

function addChoice(text: string, earlier: FolderOptions['choices'] = []): FolderOptions['choices'] {
  const [, image, sequence, reader] = /^(\w+)=([^:]+)(?::(.+))?$/.exec(text) ?? []
  if (!image)
    throw new InvalidArgumentError(
      'Give an id from "gyrus scan" and a sequence, as in 3fa2c81b09de=t1ce.',
    )
  return [...earlier, { image, sequence, reader }]
}

export function addScanOptions(command: Command): Command {
  const choice = (flags: string, help: string, values: string[]): Option =>
    new Option(flags, help).choices(values)
  return command
    .option('--rules <file>', 'sequence rules to try first (YAML)', absolutePath)
    .option(
      '--choose <id=sequence>',
      'say what one image is: t1ce, ignore, mask:READER; repeat for more',
      addChoice,
    )
    .option('--accept-unsure', 'take the sequences that are only a guess')
    .addOption(
      choice('--duplicates <which>', 'of several images of one sequence (default: ask)', [
        'ask',
        'last',
        'most-slices',
      ]),
    )
    .addOption(
      choice('--patients-from <where>', 'what tells DICOM patients apart (default: headers)', [
        'headers',
        'folders',
      ]),
    )
    .addOption(
      choice(
        '--ids <policy>',
        'safe (default) gives pseudonyms to ids that look like names or hospital numbers',
        ['safe', 'keep', 'pseudonyms'],
      ),
    )
}

export function addFolderOptions(command: Command): Command {
  return addScanOptions(command.optionsGroup('For a folder:'))
    .option('--save-rules', 'keep the rules of --rules in the workspace')
    .option('--skip-damaged', 'leave out images that cannot be read, rather than import nothing')
}

function scanInput(path: string, flags: FolderFlags): CallInput<'imaging.scanFolder'> {
  const { rules, choose, acceptUnsure, duplicates, patientsFrom, ids } = flags
  return { path, rulesPath: rules, choices: choose, acceptUnsure, duplicates, patientsFrom, ids }
}

const marks = { ready: 'yes', gap: '-', duplicate: 'several', unsure: 'unsure', damaged: 'damaged' }

/** Output may be logged, so ids that get a pseudonym are left out, with any file name that may hold one. */
function previewLines({ sequences, rows, identifiers, notes, fileCount }: FolderPreview): string[] {
  const numbers = new Map(
    [...new Set(rows.map(({ patient }) => patient))].map((id, index) => [id, index + 1]),
  )
  const patientOf = (row: PreviewRow): string =>
    row.getsPseudonym ? `(patient ${numbers.get(row.patient)})` : row.patient
  const line = (row: PreviewRow, image: PreviewImage, state: string): string[] => {
    const { id, name, seriesNumber, size, frames, problem, doubt } = image
    const mayIdentify = row.getsPseudonym || identifiers.length > 0
    const what =
      seriesNumber === undefined ? (mayIdentify ? '' : name) : `series ${seriesNumber}: ${name}`
    const shape = size ? [...size, ...(frames > 1 ? [frames] : [])].join('x') : ''
    return [id, patientOf(row), row.exam, state, shape, what, problem ?? doubt ?? '']
  }
  const open = rows.flatMap((row) => [
    ...row.cells
      .filter(({ state }) => state !== 'ready')
      .flatMap(({ sequence, state, images }) =>
        images.map((image) => line(row, image, `${sequence}: ${marks[state]}`)),
      ),
    ...row.others
      .filter(({ sequence }) => sequence === null)
      .map((image) => line(row, image, 'unknown')),
  ])
  return [
    ...aligned([
      ['patient', 'exam', ...sequences],
      ...rows.map((row) => [
        patientOf(row),
        row.exam,
        ...row.cells.map(({ state }) => marks[state]),
      ]),
    ]),
    ...(open.length > 0 ? ['', 'Left out:', ...aligned(open)] : []),
    '',
    `Files: ${fileCount}. Patients: ${numbers.size}. Exams: ${rows.length}.`,
    ...notes.map(worded),
  ]
}

export async function scanFolder(
  invoke: Invoke,
  path: string,
  flags: FolderFlags,
): Promise<string[]> {
  return previewLines(await invoke('imaging.scanFolder', scanInput(path, flags)))
}

/** Imports a folder into the open workspace, and gives the lines to print. */
export async function importFolder(
  invoke: Invoke,
  path: string,
  flags: FolderFlags,
  dryRun: boolean,
): Promise<string[]> {
  const { cohort, key: keyPath, skipDamaged, labels, maskPlacement, keepEmptyMasks, yes } = flags
  const input = {
    ...scanInput(path, flags),
    cohort,
    keyPath,
    skipDamaged,
    labels,
    maskPlacement,
    keepEmptyMasks,
    yes,
  }
  if (dryRun) {
    const scan = await invoke('imaging.scanFolder', scanInput(path, flags))
    const effects = await invoke('imaging.previewImport', input)
    const hidden = new Set(effects.hiddenIds)
    const rows = scan.rows.map((row) => ({
      ...row,
      getsPseudonym: row.getsPseudonym || hidden.has(row.patient),
    }))
    return [...previewLines({ ...scan, rows }), ...effectLines(effects)]
  }
  const result = await invoke('imaging.importFolder', input)
  if (flags.saveRules && flags.rules)
    await invoke('imaging.saveSequenceRules', { rulesPath: flags.rules })
  return [resultLine(result)]
}
