import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Command } from 'commander'
import { expect, test } from 'vitest'
import { commandGroups } from '../../../main/cli/command-table'
import { commandsOfCalls, optionNameOf } from '../../../main/cli/wording'
import { api } from '../../../main/contract/api'
import { studySettings } from '../../../main/contract/study'
import { isStudySetting } from '../../../main/rules/study-settings'
import { schemaOf, variantsOf } from '../../../renderer/components/schema-form/schema'

const root = join(import.meta.dirname, '../../..')
const sourceOf = (folder) =>
  readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
    .filter((path) => /\.tsx?$/.test(path))
    .map((path) => readFileSync(join(root, folder, path), 'utf8'))
    .join('\n')
const [main, renderer] = [sourceOf('main'), sourceOf('renderer')]
const written = (key) => [
  ...new Set(
    Array.from(main.matchAll(new RegExp(`\\b${key}: '([^']+)'`, 'g')), ([, name]) => name),
  ),
]

/** One that begins with a dot is a parameter of the entry that offers it. */
const settings = written('setting').filter((setting) => !setting.startsWith('.'))

function has(schema, [key, ...rest]) {
  if (key === undefined) return true
  return variantsOf(schema).some(
    ({ properties }) => properties?.[key] && has(properties[key], rest),
  )
}

function keysOf(schema) {
  return variantsOf(schema).flatMap(({ properties = {}, items }) => [
    ...Object.entries(properties).flatMap(([key, field]) => [key, ...keysOf(field)]),
    ...(items ? keysOf(items) : []),
  ])
}

const study = schemaOf(studySettings)
const ofCalls = settings.filter(
  (setting) => !(isStudySetting(setting) && has(study, setting.split('.'))),
)
const calls = Object.entries(api).map(
  ([name, { input }]) => [name, keysOf(schemaOf(input))] as const,
)
const callsWith = (setting) => calls.flatMap(([name, keys]) => (keys.includes(setting) ? name : []))

test('remedies are found', () => {
  expect(settings.length).toBeGreaterThan(30)
})

test('the command line has an option for each, unless only the window makes its calls', async () => {
  const program = new Command()
  for (const { load } of commandGroups) (await load())(program)
  const optionsOf = (command) => [...command.options, ...command.commands.flatMap(optionsOf)]
  const names = optionsOf(program).map((option) => option.attributeName())
  const cli = sourceOf('main/cli')
  const isWindowOnly = (own) => own.length > 0 && !own.some((name) => cli.includes(`'${name}'`))
  const lacking = ofCalls
    .filter((setting) => !isWindowOnly(callsWith(setting)))
    .filter((setting) => !names.includes(optionNameOf(setting)))
  expect(lacking).toEqual([])
  expect(written('call').filter((call) => !(call in commandsOfCalls))).toEqual([])
})

test('the window names each, unless only the command line makes its calls', () => {
  const lacking = ofCalls
    .filter((setting) => callsWith(setting).some((name) => renderer.includes(`'${name}'`)))
    .filter((setting) => !new RegExp(`\\b${setting}\\b`).test(renderer))
  expect(lacking).toEqual([])
})
