import { Command } from 'commander'
import { expect, test } from 'vitest'
import { commandGroups } from '../../../main/cli/command-table'
import { gyrus } from '../../support/cli'

test.each(commandGroups)(
  'the help lists just what is loaded: $summaries',
  async ({ summaries, load }) => {
    const program = new Command()
    ;(await load())(program)
    expect(program.commands.map((command) => command.name()).sort()).toEqual(
      Object.keys(summaries).sort(),
    )
  },
)

test('a command is found after global options, and a misspelt one is suggested', () => {
  expect(gyrus('--jobs', '1', 'extract', '--help').stdout).toContain('--params')
  expect(gyrus('help', 'train').stdout).toContain('--target')
  expect(gyrus('extrat')).toMatchObject({ status: 2, stderr: expect.stringContaining('extract?') })
})
