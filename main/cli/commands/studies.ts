import { join } from 'node:path'
import type { Command } from 'commander'
import type { CallInput, Invoke } from '../../contract/api'
import { InputError } from '../../contract/errors'
import type { ImportResult } from '../../contract/import'
import { message } from '../../contract/messages'
import { absolutePath, type GlobalOptions, wholeNumber } from '../arguments'
import { keepHeapSmall } from '../heap-growth'
import { addImportFlags, type ImportFlags } from '../import-lines'
import {
  aligned,
  cohortCommand,
  inWorkspace,
  printLines,
  type WorkspaceOptions,
} from '../in-workspace'
import { addStudyOptions, chosenStudy, type StudyOptions, templateNamed } from '../study-options'
import { withServices } from '../with-services'
import { worded } from '../wording'
import { addRunsCommands, exportLines } from './runs'

interface RunOptions extends StudyOptions, WorkspaceOptions, ImportFlags {
  readonly manifest?: string
  readonly out: string
}

interface DemoOptions extends GlobalOptions {
  readonly out?: string
  readonly template: string
  readonly patients?: number
  readonly effect?: number
  readonly cohortOnly?: boolean
}

async function runStudy(
  invoke: Invoke,
  input: CallInput<'runs.start'>,
  outPath: string,
): Promise<void> {
  printLines(await exportLines(invoke, await invoke('runs.start', input), outPath))
}

/** The cohort may hold patients and exams from other manifests, which are not to take part. */
function selectionOf({
  patients,
  exams,
  failures,
}: ImportResult): CallInput<'runs.start'>['selection'] {
  const failed = new Set(failures.map(({ subject }) => subject))
  return { patients: patients.filter((code) => !failed.has(code)), exams, unreadable: [...failed] }
}

function addDemo(program: Command): void {
  program
    .command('demo')
    .description("Run a whole study on a synthetic cohort, and print the report's path")
    .option('--out <dir>', 'the folder for its workspace and results (default: gyrus-demo)')
    .option('--template <name>', 'the study, for which a cohort is generated', 'tumour-regions')
    .option('--patients <n>', 'how many patients', wholeNumber(6))
    .option('--effect <x>', 'scales the planted difference; 0 plants none', Number)
    .option('--cohort-only', "only generate the cohort, and print its manifest's path")
    .action((_: unknown, command: Command) =>
      withServices(command, async (invoke) => {
        const {
          out = 'gyrus-demo',
          template,
          patients,
          effect,
          seed,
          cohortOnly,
        } = command.optsWithGlobals<DemoOptions>()
        const { id, study } = await templateNamed(invoke, template)
        const path = join(absolutePath(out), 'workspace')
        const cohort = await invoke('studies.createDemo', {
          path,
          template: id,
          patients,
          effect,
          seed,
        })
        console.error(
          `The cohort ${cohort.name} is synthetic: generated heads, and no real patient.`,
        )
        if (cohortOnly) return printLines([join(path, cohort.name, 'manifest.csv')])
        await invoke('runs.prepareExport', { outPath: absolutePath(out) })
        const question = `Synthetic data. ${study.question}`
        await runStudy(
          invoke,
          { study: { ...study, question, seed: seed ?? study.seed }, cohort: cohort.id },
          absolutePath(out),
        )
      }),
    )
}

function addInit(program: Command): void {
  program
    .command('init')
    .description('Print a commented study file; with no name, list the templates')
    .argument('[template]', "a template's name")
    .action((name: string | undefined, _: unknown, command: Command) =>
      withServices(command, async (invoke) => {
        if (name) process.stdout.write((await templateNamed(invoke, name)).text)
        else
          printLines(
            aligned(
              (await invoke('studies.templates', {})).map(({ id, study }) => [id, study.question]),
            ),
          )
      }),
    )
}

/** A command that takes a study, with the options of `run`. */
export function runCommand(parent: Command, usage: string, description: string): Command {
  return addStudyOptions(
    addImportFlags(
      cohortCommand(parent, usage, description).option(
        '--manifest <file>',
        'import this table of patients first',
        absolutePath,
      ),
    ).requiredOption('--out <dir>', 'the folder for the results', absolutePath),
  )
}

/** Opens the workspace of a `runCommand`, imports its manifest, and says what is to be run. */
export async function runRequestOf(
  invoke: Invoke,
  source: string,
  command: Command,
): Promise<CallInput<'runs.start'>> {
  keepHeapSmall()
  const options = command.optsWithGlobals<RunOptions>()
  const { manifest, workspace, cohort, out, key: keyPath, maskPlacement, yes } = options
  const study = await chosenStudy(invoke, source, options)
  const sourcePaths = [absolutePath(source), ...(manifest ? [manifest] : [])]
  await invoke('runs.prepareExport', { outPath: out, sourcePaths })
  await invoke(manifest ? 'workspace.create' : 'workspace.open', { path: workspace })
  if (!manifest) return { study, cohort }
  const imported = await invoke('cohorts.importManifest', {
    path: manifest,
    cohort,
    keyPath,
    maskPlacement,
    // To a study that only measures, a tumour that has gone is a finding.
    keepEmptyMasks: options.keepEmptyMasks ?? !study.outcome,
    yes,
  })
  return { study, cohort: imported.cohort.id, selection: selectionOf(imported) }
}

function addRun(program: Command): void {
  runCommand(program, 'run <study>', "Run a study, given as a file or a template's name").action(
    (source: string, { out }: RunOptions, command: Command) =>
      withServices(command, async (invoke) =>
        runStudy(invoke, await runRequestOf(invoke, source, command), out),
      ),
  )
}

function addCheck(program: Command): void {
  const check = cohortCommand(
    program,
    'check <study>',
    'Say whether a cohort has what a study needs, without running it',
  )
  addStudyOptions(check).action((source: string, _: unknown, command: Command) =>
    inWorkspace(command, async (invoke, cohort) => {
      const study = await chosenStudy(invoke, source, command.optsWithGlobals<StudyOptions>())
      const { problems, notes, patients, sequences, featureCount } = await invoke('studies.check', {
        study,
        cohort,
      })
      if (problems.length > 0)
        throw new InputError({
          ...message('The study cannot run on this cohort.'),
          details: problems,
        })
      return [
        ...notes.map(worded),
        `Ready: ${patients} patients, ${featureCount} features, sequences ${sequences.join(', ') || 'none'}.`,
      ]
    }),
  )
}

export function addStudyCommands(program: Command): void {
  addDemo(program)
  addInit(program)
  addCheck(program)
  addRun(program)
  addRunsCommands(program)
}
