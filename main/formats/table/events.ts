import { message, someOf } from '../../contract/messages'
import type { EventCode, Question, SurvivalColumns } from '../../contract/tables'
import { categoriesOf } from './columns'
import { type TableColumn } from './table'

type Meaning = EventCode['meaning']

const deathWords = /^(dead|deceased|died|death|expired|dead with(out)? tumou?r)$/
const progressionWords =
  /^(progressed|progression|recurred|recurrence|relapsed?|recurred\/progressed)$/
const progressionEndpoint = /pfs|dfs|rfs|efs|pfi|ttp|progress|recur|relaps|free/i
const censoredWords =
  /^(alive|living|censored|lost to follow[- ]?up|disease[- ]?free|progression[- ]?free|no (event|progression|recurrence))$/
const yes = /^(1|yes|y|true|t)$/
const no = /^(0|no|n|false|f)$/

/** In a column named `censored` or `alive`, 1 may well mean that there was no event. */
function mayBeReversed(name: string): boolean {
  if (/0\W*(dead|death|deceased|event)|1\W*(alive|living|censor)/i.test(name)) {
    return (
      !/1[\s=:-]*(dead|death|deceased|event)\W+0/i.test(name) &&
      !/0[\s=:-]*(alive|living|censored)\W+1/i.test(name)
    )
  }
  return /cens|alive|living|survived|surviving/i.test(name) && !/dead|death|deceased/i.test(name)
}

const wordOf = (text: string): string => text.toLowerCase().replace(/^[01]\s?:\s?/, '')

export const meansDeath = (text: string): boolean => deathWords.test(wordOf(text))

export function meaningOfWord(text: string): Meaning {
  const word = wordOf(text)
  if (word === 'event' || deathWords.test(word) || progressionWords.test(word)) return 'event'
  return censoredWords.test(word) ? 'censored' : 'unknown'
}

/** What each row's status means. A 1/2 coding or an unknown word is never guessed. */
export function readEvents(
  column: TableColumn,
  { time = '', eventValues = [], censoredValues = [], ignoredValues = [] }: SurvivalColumns,
  /** For each row, the column that gives its time. */
  timeSources: readonly ('first' | 'second' | null)[],
): { meanings: (Meaning | null)[]; coding: EventCode[]; questions: Question[] } {
  const values = categoriesOf(column)
  const counts = new Map<string, number>()
  for (const value of values) if (value !== null) counts.set(value, (counts.get(value) ?? 0) + 1)
  const keyOf = (value: string): string =>
    column.numbers ? String(Number(value)) : value.toLowerCase()
  const chosen = new Map<string, Meaning>([
    ...ignoredValues.map((value) => [keyOf(value), 'ignored'] as const),
    ...censoredValues.map((value) => [keyOf(value), 'censored'] as const),
    ...eventValues.map((value) => [keyOf(value), 'event'] as const),
  ])
  const keys = [...counts.keys()].map(keyOf)
  const plainFlags =
    !mayBeReversed(column.name) &&
    !keys.some((key) => /^-?[\d.]+$/.test(key) && key !== '0' && key !== '1')
  const [inFirst, inSecond] = ['first', 'second'].map(
    (source) =>
      new Set(
        values.filter((_, row) => timeSources[row] === source).map((value) => keyOf(value ?? '')),
      ),
  )
  // In a column with "dead", "recurrence" may be a living patient. It is an event only for a
  // progression endpoint.
  const mayCountDeathsAlone =
    keys.some((key) => deathWords.test(key)) && !progressionEndpoint.test(`${time} ${column.name}`)
  const meaningOf = (key: string): Meaning => {
    const own = chosen.get(key)
    if (own) return own
    // If there are two values and the user defined one, the other has the opposite meaning.
    const other = keys.length === 2 ? chosen.get(keys[keys[0] === key ? 1 : 0]) : undefined
    const word = mayCountDeathsAlone && progressionWords.test(key) ? 'unknown' : meaningOfWord(key)
    if (word !== 'unknown') return word
    if (other === 'event') return 'censored'
    if (other === 'censored') return 'event'
    if (plainFlags && yes.test(key)) return 'event'
    if (plainFlags && no.test(key)) return 'censored'
    // A status is censored if all its times are in the column for censored rows.
    return inSecond.has(key) && !inFirst.has(key) ? 'censored' : 'unknown'
  }
  const coding = [...counts]
    .map(([value, count]) => ({ value, count, meaning: meaningOf(keyOf(value)) }))
    .sort((a, b) => (a.value < b.value ? -1 : 1))
  const unknown = coding.filter(({ meaning }) => meaning === 'unknown')
  const question = message(
    `Column "${column.name}" holds ${someOf(unknown.map(({ value, count }) => `"${value}" (${count})`))}. Say what each means.`,
    { action: 'List those that are events', setting: 'eventValues' },
    { action: 'List those that are censored', setting: 'censoredValues' },
    { action: 'List those to leave out', setting: 'ignoredValues' },
  )
  const byValue = new Map(coding.map(({ value, meaning }) => [value, meaning]))
  return {
    meanings: values.map((value) => (value === null ? null : (byValue.get(value) ?? null))),
    coding,
    questions: unknown.length > 0 ? [question] : [],
  }
}
