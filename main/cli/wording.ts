import { Command, type Option } from 'commander'
import type { CallName } from '../contract/api'
import { messageOf, type Note, type Remedy } from '../contract/messages'
import { isStudySetting } from '../rules/study-settings'

/**
 * The settings whose option has a different name. By default the option is the setting's name,
 * without "Path".
 */
const optionNames: Readonly<Partial<Record<string, string>>> = {
  sequenceNames: 'map',
  columnNames: 'column',
  choices: 'choose',
  cache: 'workspace',
  'outcome.classes': 'positive',
  'analysis.audit': 'audit',
}

/** The commands that a remedy may send the user to. */
export const commandsOfCalls: Readonly<Partial<Record<string, string>>> = {
  'imaging.convert': 'convert',
  'imaging.importFolder': 'import',
  'tables.import': 'import',
  'workspace.check': 'workspace check',
  'models.export': 'model export',
  'analysis.train': 'train',
} satisfies Partial<Record<CallName, string>>

export function optionNameOf(setting: string): string {
  return optionNames[setting] ?? setting.replace(/Paths?$/, '')
}

/** Quotes a value so that a shell reads it as one argument. */
function quoted(value: string): string {
  if (/^[\p{L}\p{N}_.,:=+@%/-]+$/u.test(value)) return value
  return /["$`\\!]/.test(value) ? `'${value.replaceAll("'", "'\\''")}'` : `"${value}"`
}

function optionWords(option: Option, { value, example }: Remedy): string {
  const [, placeholder] = option.flags.split(/ [<[]|[>\]]/) as (string | undefined)[]
  if (placeholder === undefined) return option.flags
  const chosen = value === undefined || value === 'true' ? undefined : quoted(value)
  const pattern = example?.includes(' ') ? quoted(example) : example
  const shown = chosen ?? pattern ?? option.argChoices?.join('|') ?? placeholder.toUpperCase()
  return `${option.long ?? ''} ${shown}`
}

function otherCommandWords(command: string, { setting, value, example }: Remedy): string {
  const flag = optionNameOf(setting).replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)
  const shown = value === 'true' ? undefined : value === undefined ? example : quoted(value)
  return `"gyrus ${command} --${flag}${shown ? ` ${shown}` : ''}"`
}

function optionsOf(command: Command): Option[] {
  return [...command.options, ...(command.parent ? optionsOf(command.parent) : [])]
}

function hasOption(command: Command, name: string): boolean {
  return optionsOf(command).some((own) => own.attributeName() === name)
}

function remedyWords(remedy: Remedy, command: Command): string {
  const { action, setting, value, call } = remedy
  // A remedy may refer to another command, whose option can have the same name as a different
  // option here.
  const other = call && commandsOfCalls[call]
  const isOwn = !other || other.split(' ').at(-1) === command.name()
  const option =
    isOwn && optionsOf(command).find((own) => own.attributeName() === optionNameOf(setting))
  if (option) return `${action} with ${optionWords(option, remedy)}.`
  if (other) return `${action} with ${otherCommandWords(other, remedy)}.`
  if (isStudySetting(setting)) {
    // Training on a table takes only the analysis from a study file, and may have been given none.
    const isOptional = hasOption(command, 'study')
    if (isOptional && !setting.startsWith('analysis')) return `${action}.`
    const path = setting.replace(/\.\d+/g, '') + (value === undefined ? '' : `: ${value}`)
    return `${action} (${path} in ${isOptional ? 'the file of --study' : 'the study file'}).`
  }
  // A command with a `--manifest` option imports the manifest itself, and has no options for that
  // import.
  const imports = hasOption(command, 'manifest')
  return imports ? `${action} with ${otherCommandWords('import', remedy)}.` : `${action}.`
}

/** A message with its remedies, as the user of a command can carry them out. */
export function inCommandWords(note: Note, command: Command): string {
  const { cause, remedies, details = [] } = messageOf(note)
  const own = [cause, ...remedies.map((remedy) => remedyWords(remedy, command))].join(' ')
  return [own, ...details.map((detail) => inCommandWords(detail, command))].join('\n- ')
}

let running = new Command()

/** Makes `worded` use the options of the command that is running. */
export function wordForRunningCommand(program: Command): void {
  program.hook('preAction', (_, command) => {
    running = command
  })
}

export function worded(note: Note): string {
  return inCommandWords(note, running)
}
