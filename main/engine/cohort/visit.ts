import { type DateOrder, parseDate, possibleOrders } from './dates'
import { withoutAccents } from './spelling'
import {
  baselineStep,
  firstStep,
  lastStep,
  ordinals,
  type Stage,
  stages,
  unitsOfTime,
  visitWord,
} from './visit-words'

/** What a visit's name says about when it was. */
export interface Visit {
  /** As it was written. */
  readonly name: string
  /** The same for all spellings of one visit, such as `FU2` and `follow-up 02`. */
  readonly key: string
  readonly stage: Stage | null
  /** The time from baseline, or from the event that the stage names: 30 for `day 30`. */
  readonly days: number | null
  /** The other numbers in the name: 2 for `ses-02` and for `FU2`. */
  readonly numbers: readonly number[]
  /** The letters that were not understood: `cycle` for `cycle 3`. */
  readonly unknownWords: string
  /**
   * The date in the name as days since 1970, for each possible order of day and month. Empty if
   * there is no date.
   */
  readonly dates: Partial<Readonly<Record<DateOrder, number>>>
}

export const datePattern =
  /(?<!\d)((19|20)\d\d[-_./]?[01]\d[-_./]?[0-3]\d|[0-3]\d[-_./]?[0-3]\d[-_./]?(19|20)\d\d)(?!\d)/

/** The date in a visit's name, written as a table would write it. */
export function dateIn(name: string): string | undefined {
  const digits = datePattern.exec(name)?.[0].replace(/\D/g, '')
  return [digits, digits?.replace(/(..)(..)/, '$1/$2/')].find(
    (text) => text !== undefined && possibleOrders([text]).length > 0,
  )
}

/** The orders of day and month that suit the dates in all these names. */
export function dateOrdersOf(names: readonly string[]): DateOrder[] {
  return possibleOrders(names.flatMap((name) => dateIn(name) ?? []))
}

/** Words and numbers. A hyphen is a minus only after a space or an underscore: `day -7`, not `day-7`. */
function tokensOf(name: string): string[] {
  const plain = withoutAccents(name)
    .replace(/(?<=\p{Ll}{2})(?=\p{Lu})/gu, ' ')
    .toLowerCase()
    .replace(/\bf\/u\b/, 'fu')
    .replace(/(?<=\d)(st|nd|rd|th)(?!\p{L})/gu, '')
  return plain.match(/(?:(?<=^|[\s_])-)?\d+(?:\.\d(?!\d))?|\p{L}+/gu) ?? []
}

const isNumber = (token: string | undefined): boolean => /\d/.test(token ?? '')

/** Takes `3 months` or `day 30` out of the tokens, and gives it in days. */
function takeDays(tokens: string[]): number | null {
  for (const [at, token] of tokens.entries()) {
    const unit = unitsOfTime.find(({ words }) => words.test(token))
    const countAt = [at + 1, at - 1].find((place) => isNumber(tokens[place]))
    if (!unit || countAt === undefined) continue
    const days = Number(tokens[countAt]) * unit.days
    tokens.splice(Math.min(at, countAt), 2)
    return days
  }
  return null
}

const maxWords = 10

/** The stage that the longest run of words names, as in `pre op left`. Two stages in one name give none. */
function findStage(words: readonly string[]): Pick<Visit, 'stage' | 'unknownWords'> {
  for (let length = words.length > maxWords ? 0 : words.length; length > 0; length--) {
    for (let start = 0; start + length <= words.length; start++) {
      const run = words.slice(start, start + length).join('')
      const found = stages.find((stage) => stage.words.test(run))
      if (!found) continue
      const rest = words.toSpliced(start, length)
      if (findStage(rest).stage) return { stage: null, unknownWords: words.join('') }
      const { id, earliest, latest } = found
      return { stage: { id, earliest, latest }, unknownWords: rest.join('') }
    }
  }
  return { stage: null, unknownWords: words.join('') }
}

/**
 * Reads a visit's name. An empty one is the baseline. `dateOrders` are those that suit all the
 * names of the source, where that is known.
 */
export function readVisit(name: string, dateOrders: readonly DateOrder[] = []): Visit {
  const date = dateIn(name)
  const tokens = tokensOf(date ? name.replace(datePattern, ' ') : name || 'baseline').map((token) =>
    String(ordinals.findIndex((words) => words.test(token)) + 1 || token),
  )
  const elapsed = takeDays(tokens)
  const numbers = tokens.filter(isNumber).map(Number)
  const { stage, unknownWords } = findStage(
    tokens.filter((token) => !isNumber(token) && !visitWord.test(token)),
  )
  const days = elapsed && stage?.id.startsWith('before') ? -Math.abs(elapsed) : elapsed
  const orders = dateOrders.length > 0 ? dateOrders : (['dmy', 'mdy'] as const)
  const readings = orders.map((order) => [order, date ? parseDate(date, order) : NaN] as const)
  const dates = Object.fromEntries(readings.filter(([, day]) => !Number.isNaN(day)))
  const key = [stage?.id, days?.toFixed(2), numbers.join(' '), unknownWords, date].join('|')
  return { name, key, stage, days, numbers, unknownWords, dates }
}

export const isDated = ({ dates }: Visit): boolean => Object.keys(dates).length > 0

/** Whether a name says that this is the visit before any treatment, as `baseline` and `preop` do. */
export function isFirstVisit(name: string): boolean {
  return readVisit(name).stage?.latest === baselineStep
}

/** Whether two names are spellings of one visit, as `Pre-op` and `preoperative` are. */
export function isSameVisit(a: string, b: string): boolean {
  return a === b || readVisit(a).key === readVisit(b).key
}

/**
 * Whether a word is a visit's name and nothing else: `preop`, `FU2`, `3m`, `ses-02`, `v2` or a
 * date. A bare number is not, since it is as likely to be a patient's.
 */
export function looksLikeVisit(word: string): boolean {
  const visit = readVisit(word)
  if (word === '' || visit.unknownWords !== '') return false
  const isCounted = visit.numbers.length > 0 && tokensOf(word).some((one) => visitWord.test(one))
  return visit.stage !== null || visit.days !== null || isDated(visit) || isCounted
}

/** The earliest and latest stage of care at which a visit can have taken place. */
function spanOf(visit: Visit): Omit<Stage, 'id'> {
  const { stage, days, numbers, unknownWords } = visit
  if (stage) return stage
  const count = days ?? (unknownWords === '' ? numbers.at(0) : undefined)
  // A visit with an uninformative name comes after one whose name says that it is the first.
  if (count === undefined)
    return { earliest: isDated(visit) ? firstStep : baselineStep + 1, latest: lastStep }
  if (count <= 0) return { earliest: firstStep, latest: baselineStep }
  // An early postoperative scan is made within days, so a visit weeks from baseline is after it.
  return { earliest: days !== null && days >= 14 ? 4 : baselineStep + 1, latest: lastStep }
}

function byDate(a: Visit, b: Visit): number {
  const signs = (Object.keys(a.dates) as DateOrder[]).map((order) =>
    Math.sign((a.dates[order] ?? NaN) - (b.dates[order] ?? NaN)),
  )
  const answers = new Set(signs.filter((sign) => !Number.isNaN(sign)))
  return answers.size === 1 ? [...answers][0] : 0
}

function byStage(a: Visit, b: Visit): number {
  const [first, second] = [spanOf(a), spanOf(b)]
  return Number(first.earliest > second.latest) - Number(first.latest < second.earliest)
}

function byNumber(a: Visit, b: Visit): number {
  if (a.unknownWords !== b.unknownWords) return 0
  const isOneStage = a.stage?.id === b.stage?.id
  if (a.days !== null && b.days !== null && a.days !== b.days)
    return isOneStage || !a.stage || !b.stage ? a.days - b.days : 0
  // `postop` comes before `postop 3m`, and `FU` before `FU2`.
  if (!isOneStage || (!a.stage && (a.days === null) !== (b.days === null))) return 0
  const [first, second] = [a, b].map(({ days, numbers }) => [days ?? 0, ...numbers, 0])
  return first.map((number, place) => number - (second[place] ?? 0)).find(Boolean) ?? 0
}

/** Negative if `a` came first, positive if `b` did, and 0 where their names leave it open. */
function compareVisits(a: Visit, b: Visit): number {
  const isTimed = a.days !== null && b.days !== null
  return byDate(a, b) || (isTimed && byNumber(a, b)) || byStage(a, b) || byNumber(a, b)
}

/**
 * Sorts one patient's visits by time. If the names do not decide the order of two visits, they keep
 * their given order, and `open` holds the first such pair.
 */
export function orderVisits<Item>(
  items: readonly Item[],
  visitOf: (item: Item) => Visit,
): { ordered: Item[]; open: readonly [Item, Item] | null } {
  const placed: { item: Item; visit: Visit }[] = []
  for (const item of items) {
    const visit = visitOf(item)
    const later = placed.findIndex((other) => compareVisits(visit, other.visit) < 0)
    placed.splice(later < 0 ? placed.length : later, 0, { item, visit })
  }
  const ordered = placed.map(({ item }) => item)
  const at = placed.findIndex(
    ({ visit }, place) => place > 0 && compareVisits(placed[place - 1].visit, visit) >= 0,
  )
  return { ordered, open: at < 0 ? null : [ordered[at - 1], ordered[at]] }
}
