import { Command, Option } from 'commander'
import { expect, test } from 'vitest'
import { inCommandWords } from '../../../main/cli/wording'
import { fromReply, InputError, toFault } from '../../../main/contract/errors'
import { causeOf, message } from '../../../main/contract/messages'
import { refusal } from '../../support/messages'

const command = new Command('gyrus')
  .option('--jobs <n>')
  .command('run')
  .addOption(new Option('--unit <unit>').choices(['days', 'weeks']))
  .option('--censored-time <column>')
  .option('--key <file>')
  .option('--map <study=cohort>')
  .option('--all-events')
  .option('--manifest <file>')

test.each([
  [{ setting: 'unit' }, 'Do it with --unit days|weeks.'],
  [{ setting: 'unit', value: 'days' }, 'Do it with --unit days.'],
  [{ setting: 'censoredTime', value: 'last seen' }, 'Do it with --censored-time "last seen".'],
  [{ setting: 'censoredTime', value: "$it's" }, `Do it with --censored-time '$it'\\''s'.`],
  [{ setting: 'keyPath' }, 'Do it with --key FILE.'],
  [{ setting: 'jobs' }, 'Do it with --jobs N.'],
  [{ setting: 'allEvents', value: 'true' }, 'Do it with --all-events.'],
  [{ setting: 'sequenceNames', example: 't1=NAME' }, 'Do it with --map t1=NAME.'],
  [{ setting: 'analysis.subgroups' }, 'Do it (analysis.subgroups in the study file).'],
  [
    { setting: 'analysis.validation.1.use', value: 'k-fold' },
    'Do it (analysis.validation.use: k-fold in the study file).',
  ],
  [{ setting: 'dateOrder', value: 'dmy' }, 'Do it with "gyrus import --date-order dmy".'],
  [
    { setting: 'volume', call: 'imaging.convert', example: 'N' },
    'Do it with "gyrus convert --volume N".',
  ],
])('the remedy %j is worded for the running command', (remedy, words) => {
  const note = message('It is open.', { action: 'Do it', ...remedy })
  expect(inCommandWords(note, command)).toBe(`It is open. ${words}`)
})

test('each detail keeps its own remedy, also between processes', async () => {
  const unit = message('No unit.', { action: 'Choose one', setting: 'unit' })
  const note = { ...message('It cannot run.'), details: [unit, 'No scans.'] }
  expect(causeOf(note)).toBe('It cannot run.\n- No unit.\n- No scans.')
  const fault = structuredClone(toFault(new InputError(note).about('P1')))
  expect(await refusal(() => fromReply({ ok: false, fault }))).toBe(
    'P1: It cannot run.\n- No unit. [unit]\n- No scans.',
  )
})
