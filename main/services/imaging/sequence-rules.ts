import {
  type FolderOptions,
  type FoundImage,
  type SequenceRule,
  sequenceRules,
} from '../../contract/folder'
import { parseInput } from '../../contract/parse-input'
import { readSetting } from '../../store/queries/settings'
import type { Context } from '../context'
import { builtInRules } from './built-in-rules'
import { phaseOfAgent, plainText } from './contrast-words'

export const rulesSetting = 'sequence-rules'

export async function storedRules({
  session,
}: Context): Promise<{ saved: SequenceRule[]; builtIn: SequenceRule[] }> {
  const saved = session.workspace && (await readSetting(session.workspace.db, rulesSetting))
  return {
    saved: parseInput(sequenceRules, saved ?? [], 'The saved sequence rules'),
    builtIn: sequenceRules.parse(builtInRules),
  }
}

/** The user's rules for this folder, in the order they are tried. */
export async function givenRules(
  context: Context,
  { rules, rulesPath }: Pick<FolderOptions, 'rules' | 'rulesPath'>,
): Promise<SequenceRule[]> {
  return [
    ...rules,
    ...(rulesPath ? await context.run('imaging.readRules', { path: rulesPath }) : []),
  ]
}

/**
 * Normalises text to words between single spaces. A plus sign is a word, as in `T1+C`, and a change
 * of script ends a word.
 */
function spaced(text: string): string {
  const words = plainText(text).match(/[a-z\d]+|(?:(?![a-z\d])[\p{L}\p{N}])+|\+/gu)
  return ` ${words?.join(' ') ?? ''} `
}

/**
 * The substring to look for in the output of `spaced`, for a pattern such as `flair`, `flair*` or
 * `*flair*`.
 */
function needleOf(word: string): string {
  return spaced(word).slice(word.startsWith('*') ? 1 : 0, word.endsWith('*') ? -1 : undefined)
}

function within(value: unknown, range?: readonly [number, number]): boolean {
  return !range || (typeof value === 'number' && value >= range[0] && value <= range[1])
}

/** Returns a function that finds the first rule that an image matches. */
export function recogniser(
  rules: readonly SequenceRule[],
): (image: FoundImage) => SequenceRule | undefined {
  const needles = rules.map(({ words }) =>
    words.map((word) => word.split('|').map((one) => needleOf(one.trim()))),
  )
  return ({ name, protocol, contrastAgent = '', frames, tags }) => {
    const hasContrast = phaseOfAgent(contrastAgent) === 'after'
    // T2* is a different contrast from T2, so keep the star as part of the word.
    const text = spaced((name || protocol || '').replace(/t2 ?\*/gi, 't2star '))
    return rules.find(
      (rule, index) =>
        (rule.contrast ?? hasContrast) === hasContrast &&
        (rule.dynamic ?? frames > 1) === frames > 1 &&
        within(tags.RepetitionTime, rule.repetitionTimeMs) &&
        within(tags.EchoTime, rule.echoTimeMs) &&
        within(tags.InversionTime, rule.inversionTimeMs) &&
        needles[index].every((choices) => choices.some((needle) => text.includes(needle))),
    )
  }
}
