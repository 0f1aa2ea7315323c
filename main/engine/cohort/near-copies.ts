import { type Column, takeNumbers } from '../learning/dataset'
import { eachDistances } from '../learning/distances'
import { descending, moments, nearest, range, transpose } from '../learning/vectors'
import { median, placesOf, sum } from '../statistics/descriptive'
import { minStems } from './id-stems'
import { copyCounts } from './neighbour-gaps'
import { mergePeople } from './people'
import { scaledValues, type DistinguishingFeature, distinguishingFeatures } from './scaled-features'

/**
 * Two rows must share at least this many different non-integer values, or they could be equal by
 * chance.
 */
const minFractions = 5
const minFeatures = 3
const minPeople = 12
/**
 * A larger group of similar rows is taken for a cluster of patients, such as a site, and not for
 * copies.
 */
const largestGroup = 12
/** Compare at most this many rows of one patient. More voxels or time points add nothing. */
const rowsOfPerson = 4
/** Every pair of rows is compared up to this size. A larger table is searched in blocks. */
const largestBlock = 6000
/** The budget of multiplications for one block. It limits how many features are compared. */
const work = 2e9

function exactCopies(features: readonly Column[], rowCount: number): number[][] {
  let groups = [range(rowCount)]
  for (const { values } of features) {
    groups = groups.flatMap((rows) =>
      [...placesOf(takeNumbers(values, rows)).values()]
        .filter((places) => places.length > 1)
        .map((places) => places.map((place) => rows[place])),
    )
  }
  const fractionsIn = (row: number): number =>
    new Set(features.map(({ values }) => values[row]).filter((value) => value % 1)).size
  return groups.filter(([row]) => fractionsIn(row) >= minFractions)
}

interface Neighbourhood {
  readonly row: number
  /** The nearest other people, nearest first, and the logarithms of their distances. */
  readonly people: readonly number[]
  readonly logDistances: readonly number[]
}

function leastByPlace(values: Float64Array, places: Int32Array, least: Float64Array): void {
  least.fill(Infinity)
  for (let i = 0; i < values.length; i++)
    if (values[i] < least[places[i]]) least[places[i]] = values[i]
}

function neighbourhoodsOf(
  columns: readonly Float64Array[],
  rows: readonly number[],
  personOfRow: Int32Array,
  leastSquare: number,
): Neighbourhood[] {
  const taken = columns.map((values) => takeNumbers(values, rows))
  const people = [...new Set(rows.map((row) => personOfRow[row]))]
  const placeOfPerson = new Map(people.map((person, place) => [person, place]))
  const places = Int32Array.from(rows, (row) => placeOfPerson.get(personOfRow[row]) ?? 0)
  const count = Math.min(2 * largestGroup, people.length >> 1)
  const squares = new Float64Array(people.length)
  const found: Neighbourhood[] = []
  eachDistances(transpose(taken, rows.length), taken, rows.length, (toRows, query) => {
    if (people.length === rows.length) squares.set(toRows)
    else leastByPlace(toRows, places, squares)
    squares[places[query]] = Infinity
    const closest = nearest(squares, count)
    found.push({
      row: rows[query],
      people: closest.map((place) => people[place]),
      logDistances: closest.map((place) => Math.log(squares[place] + leastSquare) / 2),
    })
  })
  return found
}

/** Halves the rows by one feature after another, which keeps most near copies together. */
function blocksOf(rows: number[], columns: readonly Float64Array[], depth = 0): number[][] {
  if (rows.length <= largestBlock) return [rows]
  const values = takeNumbers(columns[depth % columns.length], rows)
  const sorted = descending(values).map((place) => rows[place])
  const halves = [sorted.slice(0, rows.length >> 1), sorted.slice(rows.length >> 1)]
  return halves.flatMap((half) => blocksOf(half, columns, depth + 1))
}

/**
 * Normal scores bring outliers close together, so patients of a rare class or a small site can look
 * like copies. Check that the rows are also close in the features' own units.
 */
function areClose(
  rows: readonly number[],
  distinguishing: readonly DistinguishingFeature[],
): boolean {
  const shares = distinguishing.map(({ column, spread }) => {
    const known = takeNumbers(column.values, rows).filter(Number.isFinite)
    return known.length > 1 ? moments(known).sd / spread : 0
  })
  return median(shares) < 0.5
}

function nearCopies(features: readonly Column[], people: readonly string[]): number[][] {
  const rowsOfPeople = [...placesOf(people).values()]
  const personOfRow = new Int32Array(people.length)
  rowsOfPeople.forEach((rows, person) => rows.forEach((row) => (personOfRow[row] = person)))
  const sampled = rowsOfPeople.flatMap((rows) => rows.slice(0, rowsOfPerson))
  const blockSize = Math.min(sampled.length, largestBlock)
  const distinguishing = distinguishingFeatures(
    features,
    Math.min(500, Math.ceil(work / blockSize ** 2)),
  )
  if (distinguishing.length < minFeatures) return []
  const columns = distinguishing.map(scaledValues)
  // Rows that are mostly missing would all be alike.
  const rows = sampled.filter(
    (row) =>
      2 * distinguishing.filter(({ column }) => Number.isNaN(column.values[row])).length <
      distinguishing.length,
  )
  // Rounded values can be equal even when the rows differ, so a distance is never less than the
  // rounding.
  const leastSquare = sum(
    distinguishing.map(({ resolution, spread }) => (resolution / spread) ** 2 / 6),
  )
  return blocksOf(rows, columns).flatMap((block) => {
    const peopleCount = new Set(block.map((row) => personOfRow[row])).size
    if (peopleCount < minPeople) return []
    const neighbourhoods = neighbourhoodsOf(columns, block, personOfRow, leastSquare)
    const { counts, mostRepeat } = copyCounts(
      neighbourhoods.map(({ logDistances }) => logDistances),
      peopleCount,
    )
    const claims = neighbourhoods.flatMap(({ row, people: others }, n) => {
      const copies = others.slice(0, counts[n])
      const group = [row, ...copies.map((other) => rowsOfPeople[other][0])]
      const stands = mostRepeat || copies.length < 2 || areClose(group, distinguishing)
      return stands ? copies.map((other) => [personOfRow[row], other]) : []
    })
    const claimed = new Set(claims.map((pair) => pair.join()))
    const mutual = claims.filter(([person, other]) => claimed.has(`${other},${person}`))
    // If most rows have copies, join an unpaired row to its nearest neighbour, even if that one has
    // a nearer row.
    const paired = new Set(mutual.flat())
    const stray = mostRepeat ? claims.filter(([person]) => !paired.has(person)) : []
    return [...mutual, ...stray].map((pair) => pair.map((person) => rowsOfPeople[person][0]))
  })
}

/**
 * Makes one person of rows whose features are the same, or far more alike than those of two
 * patients are, as when one scan is in a table twice or a patient was scanned again.
 */
export function mergeCopies(features: readonly Column[], people: readonly string[]): string[] {
  const exact = mergePeople(people, exactCopies(features, people.length))
  const near = mergePeople(exact, nearCopies(features, exact))
  // A few large, tight clusters are classes or sites.
  const count = new Set(near).size
  return count < minStems && new Set(exact).size > 3 * count ? exact : near
}
