import { range } from '../learning/vectors'
import { placesOf } from '../statistics/descriptive'
import { countsOf } from './categories'
import { namesSite } from './column-names'
import { isDated, looksLikeVisit, readVisit } from './visit'

/** One way to split every id into a stem, which may name the person, and a suffix or prefix. */
export interface Stems {
  readonly stems: readonly string[]
  /**
   * What the other part of each id is: the name of a visit, a number that counts up within each
   * stem, or neither.
   */
  readonly rests: 'visits' | 'series' | 'other'
}

/** With fewer stems than this, they are as likely to be sites as patients. */
export const minStems = 8
/** A patient seldom has more rows than this, and a site seldom fewer. */
export const maxVisits = 6
const [mostLeadingCuts, mostTrailingCuts] = [5, 3]
const sampledIds = 300

function mostAre(texts: readonly string[], fits: (text: string) => boolean): boolean {
  const sample = texts.filter(Boolean).slice(0, sampledIds)
  return sample.length > 0 && sample.filter(fits).length >= 0.8 * sample.length
}

/**
 * Tells visits from sites. Nearly all patients have a visit 1, but each site numbers its patients
 * differently.
 */
function sharesFirstVisit(groups: readonly number[][], rests: readonly string[]): boolean {
  const [[commonest]] = [...countsOf(rests)].sort(([, m], [, n]) => n - m)
  const mostHaveIt = (some: readonly number[][]): boolean =>
    some.filter((rows) => rows.some((row) => rests[row] === commonest)).length >= some.length / 2
  return mostHaveIt(groups) && mostHaveIt(groups.filter(({ length }) => length > 1))
}

/** An id's stem, its other part, and the separator between them. */
type Cut = readonly [stem: string, rest: string, mark: string]

function namesVisit(rest: string, atEnd: boolean): boolean {
  const visit = readVisit(rest)
  // S1_07 and S2_07 may be two sessions or two sites, so a prefix counts only if it clearly names a
  // visit.
  if (!atEnd) return looksLikeVisit(rest) && visit.stage !== null
  // In 07_FU2, the first number is the patient's.
  return looksLikeVisit(rest) && (isDated(visit) || !/^\d+[^\p{L}\d]/u.test(rest))
}

function judged(cuts: readonly Cut[], atEnd: boolean): Stems[] {
  const [stems, rests] = [cuts.map(([stem]) => stem), cuts.map(([, rest]) => rest)]
  const groups = [...placesOf(stems).values()]
  if (groups.length === stems.length || groups.length < 3) return []
  if (mostAre(stems, (stem) => namesSite(/(\p{L}+)\P{L}?\d+$/u.exec(stem)?.[1] ?? ''))) return []
  const largest = groups.reduce((most, { length }) => Math.max(most, length), 0)
  const isSeries = atEnd && sharesFirstVisit(groups, rests)
  const areFew = groups.length >= Math.max(minStems, 3 * new Set(rests).size)
  // Many numbered stems with a few ids each, such as P07_8842 and P07_9173.
  const areNumbered =
    atEnd &&
    groups.length >= 2 * minStems &&
    largest <= maxVisits &&
    cuts.every(([stem, , mark]) => mark && /\d$/.test(stem))
  const areVisits =
    areNumbered ||
    (isSeries && areFew) ||
    (largest <= Math.max(4, groups.length) && mostAre(rests, (rest) => namesVisit(rest, atEnd)))
  return [{ stems, rests: areVisits ? 'visits' : isSeries ? 'series' : 'other' }]
}

/** Where an id can be split: at its separators, or else between letters and digits. */
const cutPlaces = [/[^\p{L}\d]+/gu, /(?<=\d)(?=\p{L})|(?<=\p{L})(?=\d)/gu]

/** Finds the ways to split these ids so that some share a stem, as `P1-pre` and `P1-post` do. */
export function stemsOf(ids: readonly string[]): Stems[] {
  return cutPlaces.flatMap((pattern) => {
    const places = ids.map((id) => [...id.matchAll(pattern)])
    const cutsAt = (place: number): Cut[] =>
      ids.map((id, n) => {
        const { index = id.length, 0: mark = '' } = places[n].at(place) ?? {}
        return [id.slice(0, index), id.slice(index + mark.length), mark]
      })
    const most = places.reduce((count, { length }) => Math.max(count, length), 0)
    const [leading, trailing] = [mostLeadingCuts, mostTrailingCuts].map((limit) =>
      range(Math.min(limit, most)),
    )
    const prefixed = (place: number): Cut[] =>
      cutsAt(place).map(([head, tail, mark]) => (mark ? [tail, head, mark] : [head + tail, '', '']))
    return [
      ...leading.flatMap((place) => judged(cutsAt(place), true)),
      ...trailing.flatMap((place) => judged(cutsAt(-1 - place), true)),
      ...trailing.flatMap((place) => judged(prefixed(place), false)),
    ]
  })
}
