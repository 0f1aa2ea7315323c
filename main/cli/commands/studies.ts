import type { Command } from 'commander'
import type { CallInput, Invoke } from '../../contract/api'
import { InputError } from '../../contract/errors'
import type { ImportResult } from '../../contract/import'
import { message } from '../../contract/messages'
import { absolutePath } from '../arguments'
import { keepHeapSmall } from '../v8-flags'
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
import { addDemo } from './demo'
import { addRunsCommands, exportLines } from './runs'

interface RunOptions extends StudyOptions, WorkspaceOptions, ImportFlags {
  readonly manifest?: string
  readonly out: string
}

/** Selects only this manifest's exams. The cohort may also hold exams from earlier imports. */
function selectionOf({
  patients,
  exams,
  failures,
}: ImportResult): CallInput<'runs.start'>['selection'] {
  const failed = new Set(failures.map(({ subject }) => subject))
  return { patients: patients.filter((code) => !failed.has(code)), exams, unreadable: [...failed] }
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
    // If the study only measures, an empty mask is a result (the tumour has gone), so keep it.
    keepEmptyMasks: options.keepEmptyMasks ?? !study.outcome,
    yes,
  })
  return { study, cohort: imported.cohort.id, selection: selectionOf(imported) }
}

function addRun(program: Command): void {
  runCommand(program, 'run <study>', "Run a study, given as a file or a template's name").action(
    (source: string, { out }: RunOptions, command: Command) =>
      withServices(command, async (invoke) => {
        const ending = await invoke('runs.start', await runRequestOf(invoke, source, command))
        printLines(await exportLines(invoke, ending, out))
      }),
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
