import type { Command } from 'commander'
import type { CallInput, Invoke } from '../../contract/api'
import { InputError } from '../../contract/errors'
import type { RegionSummary, SegmenterSummary, TrainedSegmenter } from '../../contract/segmenting'
import {
  absolutePath,
  commaList,
  type GlobalOptions,
  maskPlacementOption,
  wholeNumber,
} from '../arguments'
import { namingOf } from '../cohort-arguments'
import { aligned, inWorkspace, printLines, workspaceCommand } from '../in-workspace'
import {
  addSegmentOptions,
  segmentedLines,
  segmenterNamed,
  type SegmentOptions,
  segmentSettingsOf,
} from '../segmenter-options'
import { withServices } from '../with-services'

interface SourceOptions {
  readonly workspace?: string
  readonly cohort?: string
  readonly out?: string
}

type TrainOptions = SourceOptions &
  GlobalOptions &
  Pick<
    CallInput<'segmenters.train'>,
    'name' | 'sequences' | 'labels' | 'folds' | 'effort' | 'maskPlacement'
  > & {
    readonly base?: string | true
  }

function sourceCommand(parent: Command, name: string, description: string): Command {
  return parent
    .command(name)
    .description(description)
    .argument('[manifest]', 'a table of patients and the paths of their scans', absolutePath)
    .option(
      '--workspace <dir>',
      "take this workspace's cohort; a manifest is imported first",
      absolutePath,
    )
    .option('--cohort <name>', "the cohort (default: the workspace's only one)")
}

/** Opens the workspace, imports any manifest into it, and gives the cohort. */
async function cohortOf(
  invoke: Invoke,
  path: string,
  manifest: string | undefined,
  cohort: string | undefined,
): Promise<string | number | undefined> {
  await invoke(manifest ? 'workspace.create' : 'workspace.open', { path })
  if (!manifest) return cohort
  return (await invoke('cohorts.importManifest', { path: manifest, cohort })).cohort.id
}

/** The manifest and the output of a command that has no workspace. */
function requireFiles(manifest: string | undefined, out: string | undefined): [string, string] {
  if (manifest && out) return [manifest, out]
  throw new InputError('Give a manifest and --out, or a workspace with --workspace.')
}

function addSegment(program: Command): void {
  const command = sourceCommand(program, 'segment', 'Outline tumours automatically')
  addSegmentOptions(command)
    .option('--out <dir>', 'the folder for the masks, one NIfTI file for each exam', absolutePath)
    .action((manifest: string | undefined, options: SourceOptions & SegmentOptions) =>
      withServices(
        command,
        async (invoke) => {
          const { workspace, out } = options
          const { missing, ...settings } = segmentSettingsOf(options)
          if (!workspace) {
            if (missing)
              throw new InputError('--missing is for a workspace, given with --workspace.')
            const [path, outPath] = requireFiles(manifest, out)
            const done = await invoke('segmenting.manifest', { ...settings, path, outPath })
            return printLines(segmentedLines(done))
          }
          const cohort = await cohortOf(invoke, workspace, manifest, options.cohort)
          const done = await invoke('segmenting.cohort', {
            ...settings,
            cohort,
            missing,
            outPath: out,
          })
          printLines(segmentedLines(done))
          console.error(`Exams with a mask by the reader ${done.reader}: ${done.exams.length}.`)
        },
        { jobs: ['segmenting.segment'] },
      ),
    )
}

const diceCells = (scores?: RegionSummary): string[] =>
  [scores?.meanDice, scores?.worstDice].map((dice) => dice?.toFixed(3) ?? '-')

function trainedLines({ summary, shipped, cautions }: TrainedSegmenter): string[] {
  const { id, patientCount, sequences, validation } = summary
  const regions = [...new Set([...(validation ?? []), ...shipped].map(({ region }) => region))]
  const rows = regions.map((name) => [
    name,
    ...[validation ?? [], shipped].flatMap((own) =>
      diceCells(own.find(({ region }) => region === name)),
    ),
  ])
  const header = ['region', 'cross-validated Dice', 'worst', 'shipped Dice', 'worst']
  return [
    `Trained ${id} on ${sequences.join(', ')} of ${patientCount} patients.`,
    ...(rows.length > 0 ? aligned([header, ...rows]) : []),
    ...cautions,
  ]
}

function addTrain(parent: Command): void {
  const command = sourceCommand(parent, 'train', "Learn from a cohort's masks, and cross-validate")
  command
    .option('--out <file>', "where to write the segmenter's file", absolutePath)
    .option('--name <name>', 'what to call it (default: local)')
    .option(
      '--sequences <a,b>',
      'the scans to read (default: those that 90% of exams have)',
      commaList,
    )
    .option(
      '--labels <naming>',
      'what unnamed labels mean: brats, brats-2023 or 1=NAME,2=NAME',
      namingOf,
    )
    .option('--base [segmenter]', 'train on top of the shipped segmenter, or of this file or id')
    .addOption(maskPlacementOption())
    .option('--folds <n>', 'of the cross-validation; 0 skips it (default: 3)', wholeNumber(0))
    .option('--effort <x>', 'scales the length of the training (default: 1)', Number)
    .action((manifest: string | undefined) =>
      withServices(command, async (invoke) => {
        const {
          workspace,
          cohort,
          out,
          base,
          name,
          sequences,
          labels,
          folds,
          effort,
          seed,
          maskPlacement,
        } = command.optsWithGlobals<TrainOptions>()
        const source = workspace
          ? { cohort: await cohortOf(invoke, workspace, manifest, cohort) }
          : { manifestPath: requireFiles(manifest, out)[0] }
        const trained = await invoke('segmenters.train', {
          ...{ ...source, name, sequences, labels, folds, effort, seed, maskPlacement },
          base: base === true ? {} : base === undefined ? undefined : segmenterNamed(base),
          outPath: out,
        })
        printLines(trainedLines(trained))
      }),
    )
}

function summaryLines(summary: SegmenterSummary): string[] {
  const { id, sequences, labels, patientCount, base, validation, notice } = summary
  return [
    ...aligned([
      ['id', id],
      ['sequences', sequences.join(', ')],
      ['labels', labels.map(({ value, name }) => `${value} ${name}`).join(', ')],
      ['trained on', `${patientCount} patients${base ? `, on top of ${base}` : ''}`],
      ...(validation ?? []).map((scores) => {
        const [mean, worst] = diceCells(scores)
        return [scores.region, `cross-validated Dice ${mean} (worst ${worst})`]
      }),
    ]),
    notice,
  ]
}

function addLibrary(parent: Command): void {
  parent
    .command('show')
    .description('Say what a segmenter reads, what it was trained on, and how well it did')
    .argument('[segmenter]', 'a file, or with --workspace an id (default: the shipped one)')
    .option('--workspace <dir>', "the workspace's folder", absolutePath)
    .action((named: string | undefined, { workspace }: SourceOptions, command: Command) =>
      withServices(command, async (invoke) => {
        if (workspace) await invoke('workspace.open', { path: workspace })
        printLines(summaryLines(await invoke('segmenters.inspect', segmenterNamed(named))))
      }),
    )
  workspaceCommand(parent, 'list', "List a workspace's segmenters").action(
    (_: unknown, command: Command) =>
      inWorkspace(command, async (invoke) =>
        aligned([
          ['id', 'patients', 'sequences'],
          ...(await invoke('segmenters.list', {})).map((own) => [
            own.id,
            own.patientCount,
            own.sequences.join(', '),
          ]),
        ]),
      ),
  )
  workspaceCommand(
    parent,
    'import <file>',
    'Add a segmenter to a workspace, and print its id',
  ).action((file: string, _: unknown, command: Command) =>
    inWorkspace(command, async (invoke) => [
      (await invoke('segmenters.import', { path: absolutePath(file) })).id,
    ]),
  )
  workspaceCommand(
    parent,
    'export <id> <file>',
    'Write a segmenter to a file, for another site',
  ).action((id: string, file: string, _: unknown, command: Command) =>
    inWorkspace(command, async (invoke) => {
      await invoke('segmenters.export', { id, outPath: absolutePath(file) })
      return []
    }),
  )
  workspaceCommand(parent, 'delete <id>', 'Remove a segmenter. Its masks stay.').action(
    (id: string, _: unknown, command: Command) =>
      inWorkspace(command, async (invoke) => {
        await invoke('segmenters.delete', { id })
        return []
      }),
  )
}

export function addSegmentingCommands(program: Command): void {
  addSegment(program)
  const segmenter = program.command('segmenter').description('Train, show and share segmenters')
  addTrain(segmenter)
  addLibrary(segmenter)
}
