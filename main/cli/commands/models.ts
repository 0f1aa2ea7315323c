import { type Command, InvalidArgumentError, Option } from 'commander'
import type { CallInput, Invoke } from '../../contract/api'
import { application, type ModelChoice, predicting, validating } from '../../contract/api/models'
import { InputError } from '../../contract/errors'
import type { SurvivalColumns, TableOptions } from '../../contract/tables'
import { absolutePath, commaList, type GlobalOptions } from '../arguments'
import { namingOf } from '../cohort-arguments'
import { printLines } from '../in-workspace'
import { segmenterNamed } from '../segmenter-options'
import { addMapping } from '../study-options'
import {
  addClassOptions,
  addPersonOptions,
  addSurvivalOptions,
  addTableOptions,
  survivalColumnsOf,
  tableOptionsOf,
} from '../table-options'
import { withServices } from '../with-services'
import { addLibraryCommands, chosenModel, modelHelp } from './model-library'

type ApplicationInput = CallInput<'models.predict'>

interface ApplyOptions
  extends
    TableOptions,
    Pick<
      ApplicationInput,
      'id' | 'joinId' | 'site' | 'newSite' | 'labels' | 'anyAlgorithm' | 'details'
    > {
  readonly workspace?: string
  readonly cohort?: string
  readonly segmenter?: string
  readonly join?: string[]
  readonly map?: ApplicationInput['sequenceNames']
  readonly column?: ApplicationInput['columnNames']
}

type ValidateOptions = ApplyOptions &
  GlobalOptions &
  SurvivalColumns &
  Pick<
    CallInput<'models.validate'>,
    'subgroups' | 'target' | 'positive' | 'negative' | 'leaveOut' | 'patient' | 'patientSeparator'
  > & {
    readonly out: string
  }

const settings = { ...predicting.shape, ...validating.shape }
const help = (setting: keyof typeof settings): string => settings[setting].description ?? ''

/** A column's name may hold commas, so this takes one pair and no list. */
function addColumnName(
  text: string,
  earlier: ApplicationInput['columnNames'] = [],
): ApplicationInput['columnNames'] {
  const [, model, here] = /^(.+?)=(.+)$/.exec(text) ?? []
  if (!model)
    throw new InvalidArgumentError("Give the model's name and then yours, as in age=Age_years.")
  return [...earlier, { model, here }]
}

function applyCommand(program: Command, name: string, description: string): Command {
  const command = program
    .command(name)
    .description(description)
    .argument('<model>', modelHelp)
    .argument('[input]', help('inputPath'), absolutePath)
    .option(
      '--workspace <dir>',
      "Keep a manifest's images and features here, for the next time.",
      absolutePath,
    )
    .option('--cohort <name>', 'In place of a file: a cohort of that workspace.')
    .option('--id <column>', help('id'))
    .option(
      '--join <table>',
      'Another table, joined by id, for the columns that the first lacks.',
      (text, earlier: string[] = []) => [...earlier, absolutePath(text)],
    )
    .option('--join-id <column>', help('joinId'))
    .option('--site <column>', help('site'))
    .addOption(
      new Option('--new-site <how>', help('newSite')).choices(
        application.shape.newSite.unwrap().options,
      ),
    )
    .option(
      '--labels <naming>',
      'What the labels mean: brats, brats-2023 or 1=NAME,2=NAME.',
      namingOf,
    )
    .option('--map <model=manifest>', help('sequenceNames'), addMapping)
    .option('--segmenter <file>', help('segmenter'))
    .option('--column <model=here>', `${help('columnNames')} Give it once for each.`, addColumnName)
    .option('--any-algorithm', help('anyAlgorithm'))
  return addTableOptions(command)
}

async function applicationOf(
  invoke: Invoke,
  model: string,
  inputPath: string | undefined,
  options: ApplyOptions,
): Promise<ModelChoice & ApplicationInput> {
  const { workspace, cohort, id, join, joinId, site, newSite, labels, anyAlgorithm, map } = options
  if (inputPath === undefined ? workspace === undefined : cohort !== undefined)
    throw new InputError('Give either a table or manifest, or --workspace with its --cohort.')
  if (workspace)
    await invoke(inputPath ? 'workspace.create' : 'workspace.open', { path: workspace })
  return {
    ...chosenModel(model, workspace),
    ...{ inputPath, cohort, id, joinId, site, newSite, labels, anyAlgorithm },
    ...segmenterNamed(options.segmenter),
    cache: workspace !== undefined,
    reading: tableOptionsOf(options),
    joinPaths: join,
    sequenceNames: map,
    columnNames: options.column,
  }
}

function addPredict(program: Command): void {
  applyCommand(program, 'predict', 'Apply a model to a table of features or a manifest of scans')
    .option('--out <file>', 'A CSV, TSV or XLSX file (default: standard output).', absolutePath)
    .option('--details', help('details'))
    .action(
      (
        model: string,
        input: string | undefined,
        options: ApplyOptions & { out?: string },
        command: Command,
      ) =>
        withServices(command, async (invoke) => {
          const { table } = await invoke('models.predict', {
            ...(await applicationOf(invoke, model, input, options)),
            details: options.details,
            outPath: options.out,
          })
          if (!options.out) process.stdout.write(await invoke('models.savePredictions', { table }))
        }),
    )
}

function addValidate(program: Command): void {
  const validate = applyCommand(
    program,
    'validate',
    'Test a model on other patients, and write a report that holds aggregates alone',
  )
    .requiredOption('--out <dir>', help('outPath'), absolutePath)
    .option('--target <column>', help('target'))
    .option('--subgroups <a,b>', help('subgroups'), commaList)
  addPersonOptions(addClassOptions(addSurvivalOptions(validate))).action(
    (model: string, input: string | undefined, _: unknown, command: Command) =>
      withServices(command, async (invoke) => {
        const options = command.optsWithGlobals<ValidateOptions>()
        const { target, positive, negative, leaveOut, patient, patientSeparator, seed, out } =
          options
        const { validation, reportPath } = await invoke('models.validate', {
          ...(await applicationOf(invoke, model, input, options)),
          ...{ target, positive, negative, leaveOut, patient, patientSeparator, seed },
          survival: survivalColumnsOf(options),
          subgroups: options.subgroups,
          outPath: out,
        })
        printLines([validation.verdict, reportPath])
      }),
  )
}

export function addModelCommands(program: Command): void {
  addPredict(program)
  addValidate(program)
  addLibraryCommands(program)
}
