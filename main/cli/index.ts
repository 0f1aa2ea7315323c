#!/usr/bin/env node
import { Command, CommanderError } from 'commander'
import { version } from '../../package.json'
import { toFault } from '../contract/errors'
import { addCohortCommands } from './commands/cohorts'
import { addImagingCommands } from './commands/imaging'
import { addFeatureCommands } from './commands/features'
import { addPreprocessingCommands } from './commands/preprocessing'
import { addStudyCommands } from './commands/studies'
import { addAnalysisCommands } from './commands/analysis'
import { addModelCommands } from './commands/models'
import { addReportCommands } from './commands/reports'
import { addWorkspaceCommands } from './commands/workspace'
import { addClusterCommands } from './commands/cluster'
import { wholeNumber } from './arguments'

const program = new Command('gyrus')
  .description('Brain-tumour MRI radiomics, offline. For research, not for diagnosis.')
  .version(version)
  .option('--jobs <n>', 'worker processes (default: one for each core)', wholeNumber(1))
  .option('--seed <n>', "the random seed (default: the study's)", wholeNumber(0))
  .configureHelp({ showGlobalOptions: true })
  .exitOverride()

addCohortCommands(program)
addImagingCommands(program)
addFeatureCommands(program)
addPreprocessingCommands(program)
addStudyCommands(program)
addAnalysisCommands(program)
addReportCommands(program)
addModelCommands(program)
addWorkspaceCommands(program)
addClusterCommands(program)

// A reader that stops early, as head does, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error
})

try {
  await program.parseAsync(process.argv, { from: 'node' })
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2
  } else {
    const { kind, message, stack } = toFault(error)
    console.error(`gyrus: ${(process.env.GYRUS_DEBUG && stack) || message}`)
    process.exitCode = kind === 'input' ? 2 : 1
  }
}
