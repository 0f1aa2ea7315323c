#!/usr/bin/env node
import { Command, CommanderError } from 'commander'
import { version } from '../../package.json'
import { toFault } from '../contract/errors'
import { wholeNumber } from './arguments'
import { addCommands } from './command-table'
import { worded, wordForRunningCommand } from './wording'

const program = new Command('gyrus')
  .description('Brain-tumour MRI radiomics, offline. For research, not for diagnosis.')
  .version(version)
  .option('--jobs <n>', 'worker processes (default: one for each core)', wholeNumber(1))
  .option('--seed <n>', "the random seed (default: the study's)", wholeNumber(0))
  .configureHelp({ showGlobalOptions: true })
  .exitOverride()

wordForRunningCommand(program)
await addCommands(program, process.argv.slice(2))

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
    const { kind, message, note = message, stack } = toFault(error)
    console.error(`gyrus: ${(process.env.GYRUS_DEBUG && stack) || worded(note)}`)
    process.exitCode = kind === 'input' ? 2 : 1
  }
}
