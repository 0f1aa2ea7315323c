import type { Command } from 'commander'
import { type ImportEffects, type ImportResult, importSettings } from '../contract/import'
import { listChanges } from '../rules/import-changes'
import type { MaskPlacement } from '../rules/labels'
import { absolutePath, maskPlacementOption } from './arguments'
import { worded } from './wording'

export interface ImportFlags {
  readonly key?: string
  readonly maskPlacement?: MaskPlacement
  readonly keepEmptyMasks?: boolean
  readonly yes?: boolean
}

/** The options of every command that imports. */
export function addImportFlags(command: Command): Command {
  const { keyPath, keepEmptyMasks, yes } = importSettings.shape
  return command
    .option('--key <file>', keyPath.description ?? '', absolutePath)
    .addOption(maskPlacementOption())
    .option('--keep-empty-masks', keepEmptyMasks.description ?? '')
    .option('--yes', yes.description ?? '')
}

export function effectLines({ changes, questions, notes }: ImportEffects): string[] {
  return [
    ...notes.map(worded),
    `To be stored: ${listChanges(changes) || 'nothing new'}.`,
    ...questions.map((question) => `Needs --yes: ${worded(question)}`),
  ]
}

export function resultLine({ cohort, changes, failures }: ImportResult): string {
  const leftOut = failures.length > 0 ? ` Left out as unreadable: ${failures.length}.` : ''
  return `Cohort ${cohort.name}: ${listChanges(changes) || 'nothing changed'}.${leftOut}`
}
