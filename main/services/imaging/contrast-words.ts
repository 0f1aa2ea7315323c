import { vocabulary, type WordKind } from './contrast-vocabulary'

/** Whether a scan was taken before or after the injection of a contrast agent. */
export type Phase = 'before' | 'after'

/** What one word of a name says about the phase. If `isFirm` is false, it is only a hint. */
export interface Statement {
  readonly phase: Phase
  readonly isFirm: boolean
}

/**
 * A minus sign belongs to the word that it touches. `unknownAsian` is an unknown word in a script
 * that puts negations after the noun.
 */
type Token = WordKind | 'plus' | 'leadingMinus' | 'trailingMinus' | 'unknown' | 'unknownAsian'

const entriesOf = (kind: WordKind): string[] => vocabulary[kind].trim().split(/\s+/)

const anyOf = (...kinds: WordKind[]): string =>
  kinds
    .flatMap(entriesOf)
    .map((entry) => entry.replace(/\*$/, '\\p{L}*'))
    .join('|')

const kinds = Object.keys(vocabulary) as WordKind[]
const wholeWords = kinds.map((kind) => [kind, new RegExp(`^(?:${anyOf(kind)})$`, 'u')] as const)

/** Words that were run together, as in `mpragePostGd` and `preop`. */
const compound = new RegExp(
  `^(${anyOf('technical', 'option')})??(${anyOf('before', 'after', 'maybeBefore', 'maybeAfter', 'without', 'with')})?(${anyOf('contrast', 'agent', 'event', 'option')}|(?<=pre|post|wo)c|con)?$`,
  'u',
)

/**
 * These scripts have no spaces between words, so known words are matched inside the text, longest
 * first.
 */
const unspacedScript = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u
const unspacedWords = new RegExp(
  kinds
    .flatMap(entriesOf)
    .filter((entry) => unspacedScript.test(entry))
    .sort((a, b) => b.length - a.length)
    .join('|'),
  'gu',
)

const plainLetters: Readonly<Record<string, string>> = { ı: 'i', ø: 'o', đ: 'd', ł: 'l', т: 't' }

/** Lower case, without accents, and with a Cyrillic `Т1` in Latin letters. */
export function plainText(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
    .replace(/[ıøđł]|т(?=[12])/g, (letter) => plainLetters[letter])
}

/** Expands abbreviations that depend on punctuation or on two words, such as "w/o". */
const shorthand: readonly (readonly [RegExp, string])[] = [
  [
    /(?<![a-z])(w[/_ .]o|w\/out|s\/|(s|o)[._ ]+(?=contr|gd|gad|km|mdc))(?!(?<=o)[a-z])/g,
    ' without ',
  ],
  [/(?<![a-z])(c\/|sa? (?=kontr)|m[._ ]+(?=km))/g, ' with '],
  [/(?<![a-z])v[._ ]+(?=km)/g, ' before '],
  [/(?<![a-z])n[._ ]+(?=km)/g, ' after '],
  [/(?<![a-z])i\.v\.?/g, ' iv '],
  [/(?<![a-z])m\.d\.c\.?/g, ' mdc '],
  [/(?<![a-z])(can|doi) quang/g, '$1quang'],
  [/前[后後]|전후/g, ' before and after '],
  [/(?<=_)ce-(?=gad|gd)/g, ' with '],
  [/\d+ ?(h|hrs?|hours?|days?|wks?|weeks?|months?)(?![a-z])/g, ' op '],
  [/phase[-_ ]?contrast|\d ?cm(?![a-z])/g, ' '],
  [/t1(wi?)?c(?![a-z])|(?<![a-z])ct1/g, ' t1 +c '],
  [/(?<=post|pre|gd|gad|km|ce|ax|sag|cor)t1/g, ' t1'],
  [/t1n(?![a-z])/g, ' t1 native '],
  // A hyphen usually joins two words. It is a minus sign only where it touches just one.
  [/(?<=\p{L})(\(-\)|[-−](?=$|[\s_)]))/gu, ' ⌐ '],
  [/(?<=^|[\s_(])[-−](?=\p{L})/gu, ' ¬ '],
  [/\(-\)/g, ' ⌐ ¬ '],
]

function kindOf(word: string): Token | undefined {
  if (word === '+') return 'plus'
  if (word === '¬') return 'leadingMinus'
  if (word === '⌐') return 'trailingMinus'
  if (/^\d/.test(word)) return 'technical'
  return wholeWords.find(([, pattern]) => pattern.test(word))?.[0]
}

function tokensOfWord(word: string): Token[] {
  const kind = kindOf(word)
  if (kind) return [kind]
  const [, ...parts] = compound.exec(word) ?? []
  if (parts.length === 0) return [unspacedScript.test(word) ? 'unknownAsian' : 'unknown']
  // In `precon` and `postcon`, con is short for contrast.
  const spelt = parts.with(2, parts[2] === 'con' ? 'contrast' : parts[2])
  return spelt.filter(Boolean).map((part) => kindOf(part) ?? 'unknown')
}

const isAgent = (token?: Token): boolean => token === 'agent' || token === 'contrast'

function tokensOf(name: string): Token[] {
  const text = shorthand
    .reduce((spelt, [pattern, words]) => spelt.replace(pattern, words), plainText(name))
    .replace(unspacedWords, ' $& ')
  const words = text.match(/\d+d?(?![a-z])|\d+|[a-z]+|(?:(?![a-z])[\p{L}\p{M}])+|[+¬⌐]/gu) ?? []
  const tokens = words.flatMap(tokensOfWord).filter((token) => token !== 'filler')
  // Merge adjacent agent words: "IV contrast" and "contrast enhanced" each name the agent once.
  return tokens.filter(
    (token, at) =>
      !(isAgent(token) || token === 'initial') ||
      !(token === 'initial'
        ? isAgent(tokens[at + 1]) || isAgent(tokens[at - 1])
        : isAgent(tokens[at - 1])),
  )
}

const prepositions: Partial<Record<Token, Phase>> = {
  before: 'before',
  maybeBefore: 'before',
  without: 'before',
  after: 'after',
  maybeAfter: 'after',
  with: 'after',
}
const preceding: Partial<Record<Token, Phase>> = {
  ...prepositions,
  leadingMinus: 'before',
  plus: 'after',
}
const following: Partial<Record<Token, Phase>> = {
  thenBefore: 'before',
  thenAfter: 'after',
  trailingMinus: 'before',
  plus: 'after',
}

const isUnknown = (token: Token): boolean => token === 'unknown' || token === 'unknownAsian'

/**
 * A named agent means "after contrast", unless an adjacent word or sign negates it. An unknown
 * adjacent word could be a negation, so the statement is then only a hint.
 */
function statementsOfAgent(token: Token, previous: Token, next: Token): Statement[] {
  const phases = [preceding[previous], following[next]]
  const stated = phases.filter((phase) => phase !== undefined)
  if (stated.length > 0)
    return [{ phase: stated.includes('before') ? 'before' : 'after', isFirm: true }]
  // An unknown word in Latin script after an agent is usually just a remark, as in `t1ce_stripped`.
  const mayBeNegated =
    isUnknown(previous) || next === 'unknownAsian' || (token === 'contrast' && next === 'unknown')
  return [{ phase: 'after', isFirm: token !== 'initial' && !mayBeNegated }]
}

/**
 * Reads a preposition with no agent after it. `T1 POST` is about contrast; `T1 POST-OP` and `T1
 * sans FS` are not.
 */
function statementsOfPreposition(
  token: Token,
  phase: Phase,
  previous: Token,
  next: Token,
): Statement[] {
  const isAmbiguous = token === 'maybeBefore' || token === 'maybeAfter'
  const isOfTime = token === 'before' || token === 'after' || isAmbiguous
  const hasObject = isAgent(next) || next === 'initial' || next === 'event'
  if (hasObject || (next === 'option' && (!isOfTime || isAmbiguous))) return []
  // In "contrast not given", the negation refers to the word before it.
  const mayNegatePrevious = token === 'without' && isAgent(previous)
  if (!isOfTime && isUnknown(next) && !mayNegatePrevious) return []
  // The w of `T1w` means "weighted", so "with" counts only beside "without" or "and".
  const isPaired = [previous, next].some((other) => other === 'without' || other === 'conjunction')
  if (token === 'with' && !isPaired) return []
  const mayHaveOtherObject = isUnknown(next) || isUnknown(previous) || previous === 'event'
  return [{ phase, isFirm: !isAmbiguous && !mayHaveOtherObject }]
}

/** All that a series description or a file name says about contrast. */
export function statementsIn(name: string): Statement[] {
  const tokens = tokensOf(name)
  return tokens.flatMap((token, at): Statement[] => {
    const [previous, next] = [tokens[at - 1] ?? 'technical', tokens[at + 1] ?? 'technical']
    const phase = prepositions[token]
    if (phase) return statementsOfPreposition(token, phase, previous, next)
    if (isAgent(token) || token === 'initial') return statementsOfAgent(token, previous, next)
    if (token === 'unenhanced') return [{ phase: 'before', isFirm: true }]
    const isLonePlus = token === 'plus' && at === tokens.length - 1 && previous === 'technical'
    return isLonePlus ? [{ phase: 'after', isFirm: false }] : []
  })
}

const noAgent =
  /^(no?|none|nil|nein|non|nee|nej|nie|nao|kein\w*|aucun|0+([.,]0*)?( ?(ml|cc))?|нет|无|無し?|なし|없음)$/
const placeholder = /^(\W*|n\/?a|unknown|anon\w*|removed|de-?identified|dummy|x+|nacl|saline)$/u

/**
 * The phase according to the header's Contrast/Bolus Agent. That is free text, which anonymisers
 * may overwrite.
 */
export function phaseOfAgent(agent: string): Phase | undefined {
  const text = plainText(agent).trim()
  if (noAgent.test(text)) return 'before'
  if (placeholder.test(text) && !/[^\p{ASCII}]/u.test(text)) return undefined
  return statementsIn(text).some(({ phase }) => phase === 'before') ? 'before' : 'after'
}
