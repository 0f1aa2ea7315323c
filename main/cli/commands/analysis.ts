import type { Command } from 'commander'
import type { CallInput } from '../../contract/api'
import { includeTrainingRows } from '../../contract/api/models'
import { parseInput } from '../../contract/parse-input'
import type { SurvivalColumns, TableOptions } from '../../contract/tables'
import { trainingTable } from '../../contract/training-table'
import { absolutePath, type GlobalOptions, moreNames } from '../arguments'
import {
  addClassOptions,
  addPersonOptions,
  addSurvivalOptions,
  addTableOptions,
  survivalColumnsOf,
  tableOptionsOf,
} from '../table-options'
import { withServices } from '../with-services'

type TrainOptions = Omit<CallInput<'analysis.train'>, 'path' | 'outPath'> &
  SurvivalColumns &
  TableOptions & { readonly out: string; readonly study?: string; readonly join?: string[] }

const help = (setting: keyof typeof trainingTable.shape): string =>
  trainingTable.shape[setting].description ?? ''

const morePaths = (text: string, earlier: string[] = []): string[] => [
  ...earlier,
  absolutePath(text),
]

export function addAnalysisCommands(program: Command): void {
  const train = program
    .command('train')
    .description('Validate and fit a model on a table of features')
    .argument('<table>', help('path'), absolutePath)
    .option('--id <column>', help('id'))
    .requiredOption('--out <folder>', 'The folder for the results.', absolutePath)
    .option('--target <column>', help('target'))
    .option('--covariates <a,b>', help('covariates'), moreNames)
    .option(
      '--study <file>',
      'A study file, whose "analysis" section and seed are used.',
      absolutePath,
    )
    .option('--features <a,b>', help('features'), moreNames)
    .option('--exclude <a,b>', help('exclude'), moreNames)
    .option('--join <table>', help('joinPaths'), morePaths)
    .option('--join-id <column>', help('joinId'))
    .option('--vote', help('vote'))
    .option('--site <column>', help('site'))
    .option('--volume <column>', help('volume'))
    .option('--include-training-rows', includeTrainingRows.description)
  addTableOptions(addPersonOptions(addClassOptions(addSurvivalOptions(train)))).action(
    (path: string, options: TrainOptions, command: Command) =>
      withServices(command, async (invoke) => {
        const table = parseInput(trainingTable.strip(), {
          ...options,
          path,
          joinPaths: options.join,
        })
        const { verdict } = await invoke('analysis.train', {
          ...table,
          reading: tableOptionsOf(options),
          survival: survivalColumnsOf(options),
          studyPath: options.study,
          seed: command.optsWithGlobals<GlobalOptions>().seed,
          includeTrainingRows: options.includeTrainingRows,
          outPath: options.out,
        })
        console.log(verdict)
        console.error(`The results are in ${options.out}`)
      }),
  )
}
