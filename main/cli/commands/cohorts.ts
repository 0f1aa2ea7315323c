import { type Command, Option } from 'commander'
import type { MaskFormat } from '../../contract/api/cohorts'
import type { Invoke } from '../../contract/api'
import type { Edit, SurvivalRecord } from '../../contract/cohort'
import type { Condition } from '../../contract/cohort-filter'
import type { CohortContents, CohortListing } from '../../contract/cohort-listing'
import { InputError } from '../../contract/errors'
import { filterRows } from '../../rules/filter-cohort'
import { absolutePath } from '../arguments'
import { addCondition, namingOf } from '../cohort-arguments'
import {
  aligned,
  cohortCommand,
  inWorkspace,
  patientIdsOf,
  workspaceCommand,
} from '../in-workspace'
import { addImportCommand } from './import'
import { addRemovalCommands } from './removal'

interface EditOptions {
  readonly exam?: string
  readonly everyExam?: boolean
  readonly reason?: string
}

const whereHelp = 'a condition such as "age>=60", "grade=2|3" or "mask is present"; repeat for more'

function shown(value: Edit['before']): string {
  if (value === null) return ''
  return typeof value === 'object'
    ? `${Number(value.days.toFixed(1))} days, ${value.event ? 'event' : 'censored'}`
    : String(value)
}

function patientLines(
  listing: CohortListing & CohortContents,
  filter: readonly Condition[],
): string[] {
  const tables = listing.featureTables.map((table) => ({
    ...table,
    holders: new Set(table.patientIds),
  }))
  return aligned([
    [
      'patient',
      'exams',
      'excluded',
      ...listing.variables.map(({ name }) => name),
      ...listing.endpoints,
      ...tables.map(({ name }) => `features: ${name}`),
    ],
    ...filterRows(listing, filter).map(({ id, code, exams, exclusion, values, survival }) => [
      code,
      exams
        .map(({ name, sequences, readers }) =>
          [`${name}:`, ...sequences, ...readers.map(() => 'mask')].join(' '),
        )
        .join('; '),
      exclusion ?? '',
      ...[...values, ...survival].map(shown),
      ...tables.map(({ featureCount, holders }) => (holders.has(id) ? featureCount : '')),
    ]),
  ])
}

async function ownerOf(
  invoke: Invoke,
  cohort: string | undefined,
  code: string,
  { exam, everyExam, reason }: EditOptions,
): Promise<Omit<EditOptions, 'exam'> & { patientId: number; examId: number | null }> {
  const [patientId] = await patientIdsOf(invoke, cohort, [code])
  if (exam === undefined) return { patientId, examId: null, everyExam, reason }
  const { exams } = await invoke('cohorts.patient', { patientId })
  const examId = exams.find(({ name }) => name === exam)?.id
  if (examId !== undefined) return { patientId, examId, reason }
  throw new InputError(
    `${code} has no exam "${exam}". The exams are: ${exams.map(({ name }) => name).join(', ')}.`,
  )
}

function recordOf(days: string, status: string | undefined): SurvivalRecord | null {
  if (days === '') return null
  if (status !== 'event' && status !== 'censored')
    throw new InputError('After the days, write event or censored.')
  return { days: Number(days), event: status === 'event' }
}

function addEditCommands(parent: Command): void {
  const editCommand = (usage: string, description: string): Command =>
    cohortCommand(parent, usage, description)
      .option('--exam <name>', 'change this exam alone')
      .option('--every-exam', 'change every exam, though their values differ')
      .option('--reason <text>', 'why, for the history')

  editCommand('set <patient> <variable> <value>', 'change a value; "" makes it missing').action(
    (code: string, variable: string, value: string, options: EditOptions, command: Command) =>
      inWorkspace(command, async (invoke, cohort) => {
        await invoke('cohorts.setValue', {
          ...(await ownerOf(invoke, cohort, code, options)),
          variable,
          value,
        })
        return []
      }),
  )
  editCommand(
    'set-survival <patient> <days> [status]',
    'change a survival record: days, then event or censored',
  )
    .option('--endpoint <name>', 'the endpoint (default: overall)')
    .action(
      (
        code: string,
        days: string,
        status: string | undefined,
        options: EditOptions & { endpoint?: string },
        command: Command,
      ) =>
        inWorkspace(command, async (invoke, cohort) => {
          const owner = await ownerOf(invoke, cohort, code, options)
          await invoke('cohorts.setSurvival', {
            ...owner,
            endpoint: options.endpoint,
            value: recordOf(days, status),
          })
          return []
        }),
    )
  cohortCommand(parent, 'history <patient>', "list the changes to a patient's values").action(
    (code: string, _: unknown, command: Command) =>
      inWorkspace(command, async (invoke, cohort) => {
        const [patientId] = await patientIdsOf(invoke, cohort, [code])
        const edits = await invoke('cohorts.history', { patientId })
        const { exams } = await invoke('cohorts.patient', { patientId })
        return aligned([
          ['when', 'what', 'exam', 'before', 'after', 'by', 'reason'],
          ...edits.map(({ createdAt, name, examId, before, after, origin, reason }) => [
            createdAt,
            name,
            exams.find(({ id }) => id === examId)?.name ?? '',
            shown(before),
            shown(after),
            origin,
            reason,
          ]),
        ])
      }),
  )
  const exclude = (codes: string[], { reason }: EditOptions, command: Command): Promise<void> =>
    inWorkspace(command, async (invoke, cohort) => {
      await invoke('cohorts.exclude', {
        cohort,
        patientIds: await patientIdsOf(invoke, cohort, codes),
        reason: reason ?? null,
      })
      return []
    })
  cohortCommand(parent, 'exclude <patient...>', 'leave patients out of studies')
    .requiredOption('--reason <text>', 'why, for the report')
    .action(exclude)
  cohortCommand(parent, 'include <patient...>', 'take excluded patients back in').action(exclude)
  cohortCommand(parent, 'labels', 'list the labels of the masks, or name them')
    .argument('[names]', 'brats, brats-2023, or names such as 1=necrosis,2=oedema', namingOf)
    .action((naming: ReturnType<typeof namingOf> | undefined, _: unknown, command: Command) =>
      inWorkspace(command, async (invoke, cohort) => {
        if (naming) await invoke('cohorts.nameLabels', { cohort, naming })
        const { labels } = await invoke('cohorts.listing', { cohort })
        return aligned([
          ['value', 'name', 'masks'],
          ...labels.map(({ value, name, count }) => [value, name, count]),
        ])
      }),
    )
}

function addExportCommands(parent: Command): void {
  cohortCommand(
    parent,
    'export <file>',
    'write variables, survival and imported features as CSV, TSV or XLSX',
  )
    .option('--excluded', 'include excluded patients, with their reasons')
    .option('--replace', 'write over a file that exists')
    .action(
      (
        file: string,
        { excluded, replace }: { excluded?: boolean; replace?: boolean },
        command: Command,
      ) =>
        inWorkspace(command, async (invoke, cohort) => {
          const path = absolutePath(file)
          return [
            `Wrote ${await invoke('cohorts.export', { cohort, path, excluded, replace })} rows to ${path}.`,
          ]
        }),
    )
  cohortCommand(parent, 'export-masks <dir>', "write each reader's latest segmentations")
    .addOption(
      new Option('--format <format>', 'nii.gz keeps neither names nor overlaps')
        .choices(['seg.nrrd', 'nii.gz', 'dicom-seg', 'rtstruct'])
        .default('seg.nrrd'),
    )
    .option('--source <folder>', 'for DICOM: the series that the masks were drawn on', absolutePath)
    .option('--replace', 'write over files that exist')
    .action(
      (
        folder: string,
        {
          format,
          source: sourcePath,
          replace,
        }: { format: MaskFormat; source?: string; replace?: boolean },
        command: Command,
      ) =>
        inWorkspace(command, async (invoke, cohort) => {
          const path = absolutePath(folder)
          const request = { cohort, path, format, sourcePath, replace }
          const { files, failures } = await invoke('cohorts.exportSegmentations', request)
          const failed = failures.length > 0 ? ` Not written: ${failures.length}.` : ''
          return [`Wrote ${files} files to ${path}.${failed}`]
        }),
    )
}

export function addCohortCommands(program: Command): void {
  addImportCommand(program)
  const parent = program
    .command('cohort')
    .description("show, edit, split and export a workspace's cohorts")

  workspaceCommand(parent, 'list', 'list the cohorts and their subsets').action(
    (_: unknown, command: Command) =>
      inWorkspace(command, async (invoke) => {
        const cohorts = await invoke('cohorts.list', {})
        const nameOf = (id: number | null): string =>
          cohorts.find((cohort) => cohort.id === id)?.name ?? ''
        return aligned([
          ['cohort', 'patients', 'subset of'],
          ...cohorts.map(({ name, patients, parentId }) => [name, patients, nameOf(parentId)]),
        ])
      }),
  )
  cohortCommand(parent, 'show', 'list the patients')
    .option('--where <condition>', whereHelp, addCondition)
    .action(({ where = [] }: { where?: Condition[] }, command: Command) =>
      inWorkspace(command, async (invoke, cohort) =>
        patientLines(await invoke('cohorts.listing', { cohort }), where),
      ),
    )
  cohortCommand(parent, 'subset <name>', 'make a subset of the patients who meet some conditions')
    .requiredOption('--where <condition>', whereHelp, addCondition)
    .action((name: string, { where }: { where: Condition[] }, command: Command) =>
      inWorkspace(command, async (invoke, cohort) => {
        const { patients } = await invoke('cohorts.createSubset', { cohort, name, filter: where })
        return [`The subset ${name} has ${patients} patients.`]
      }),
    )
  workspaceCommand(
    parent,
    'remove-subset <name>',
    'remove a subset; its patients stay in their cohort',
  ).action((cohort: string, _: unknown, command: Command) =>
    inWorkspace(command, (invoke) => invoke('cohorts.removeSubset', { cohort }).then(() => [])),
  )
  cohortCommand(parent, 'rename <name>', 'give a cohort or a subset a new name').action(
    (name: string, _: unknown, command: Command) =>
      inWorkspace(command, (invoke, cohort) =>
        invoke('cohorts.rename', { cohort, name }).then(() => []),
      ),
  )
  addRemovalCommands(parent)
  addEditCommands(parent)
  cohortCommand(parent, 'deface', 'remove the face from the stored scans permanently').action(
    (_, command: Command) =>
      inWorkspace(command, async (invoke, cohort) => [
        `Faces removed: ${await invoke('cohorts.deface', { cohort })}.`,
      ]),
  )
  addExportCommands(parent)
}
