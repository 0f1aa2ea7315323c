import { type Column, takeNumbers } from '../learning/dataset'
import { eachDistances } from '../learning/distances'
import { descending, nearest, range, transpose } from '../learning/vectors'
import { argMax, mean, median, placesOf, sum } from '../statistics/descriptive'
import { fewestStems } from './id-stems'
import { mergePeople } from './people'
import { scaledValues, tellingFeatures } from './scaled-features'

/** Rows that agree in fewer different fractions than this may be equal by chance. */
const fewestFractions = 5
const fewestFeatures = 3
const fewestPeople = 12
/** The most copies of one patient that can be told from a cluster of patients, such as a site. */
const largestGroup = 12
/** A patient's other rows, such as voxels or time points, add nothing to these. */
const rowsOfPerson = 4
/** Every pair of rows is compared up to this size. A larger table is searched in blocks. */
const largestBlock = 6000
/** Multiplications for one block, which sets how many features are compared. */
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
  return groups.filter(([row]) => fractionsIn(row) >= fewestFractions)
}

interface Neighbourhood {
  readonly row: number
  /** The nearest other people, nearest first, and the logarithms of their distances. */
  readonly people: readonly number[]
  readonly logDistances: readonly number[]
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
    squares.fill(Infinity)
    for (let i = 0; i < toRows.length; i++)
      if (toRows[i] < squares[places[i]]) squares[places[i]] = toRows[i]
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

/** The p-value, as its negative logarithm, below which Benjamini and Hochberg's rule accepts. */
function discoveryThreshold(surprises: readonly number[], rate: number): number {
  const sorted = surprises.toSorted((a, b) => b - a)
  const accepted = sorted.findLast((own, n) => Math.exp(-own) <= (rate * (n + 1)) / sorted.length)
  return accepted ?? Infinity
}

/**
 * How many of each row's nearest people are copies of it.
 *
 * Among unrelated points that fill D dimensions, j × D × log(distance j+1 / distance j) is a unit
 * exponential (Levina and Bickel, 2004). D is estimated from the outer neighbours. Copies show as a
 * gap among the inner ones that is too wide for that law.
 */
function copyCounts(neighbourhoods: readonly Neighbourhood[], peopleCount: number): number[] {
  const inner = Math.max(1, (neighbourhoods[0].people.length >> 1) - 1)
  const gaps = neighbourhoods.map(({ logDistances: own }) =>
    own.slice(1).map((next, n) => (n + 1) * (next - own[n])),
  )
  const dimension = 1 / median(gaps.map((own) => mean(own.slice(inner))))
  // Small groups are the likelier, so the j-th gap gets 1 / (j (j + 1)) of the error rate.
  const scores = gaps.map((own) =>
    own.slice(0, inner).map((gap, n) => dimension * gap - Math.log((n + 1) * (n + 2))),
  )
  const surprises = scores.map((own) => Math.max(0, ...own))

  // One wide gap may be chance. Many of them show a table of repeated scans, and then less proves a copy.
  const excess = mean(surprises.map((own) => Math.min(own, 6))) - 1
  // Points along a line or a curve can be evenly or unevenly spaced by design.
  const repeats = dimension > 2 && excess > Math.max(0.2, 3 * Math.sqrt(2 / peopleCount))
  const mostRepeat = repeats && median(surprises) > 1
  const threshold = mostRepeat ? 0 : repeats ? discoveryThreshold(surprises, 0.05) : Infinity

  // Two outliers are far from the rest without being near each other, so a lone copy must also be
  // near by the standard of the whole table.
  const usual = median(neighbourhoods.map(({ logDistances }) => logDistances[inner]))
  return neighbourhoods.map(({ logDistances }, n) => {
    const count = argMax(scores[n]) + 1
    const closeness = dimension * (Math.min(logDistances[count], usual) - logDistances[count - 1])
    return surprises[n] >= threshold || closeness > Math.log(peopleCount) + 7 ? count : 0
  })
}

/** Halves the rows by one feature after another, which keeps most near copies together. */
function blocksOf(rows: number[], columns: readonly Float64Array[], depth = 0): number[][] {
  if (rows.length <= largestBlock) return [rows]
  const values = takeNumbers(columns[depth % columns.length], rows)
  const sorted = descending(values).map((place) => rows[place])
  const halves = [sorted.slice(0, rows.length >> 1), sorted.slice(rows.length >> 1)]
  return halves.flatMap((half) => blocksOf(half, columns, depth + 1))
}

function nearCopies(features: readonly Column[], people: readonly string[]): number[][] {
  const rowsOfPeople = [...placesOf(people).values()]
  const personOfRow = new Int32Array(people.length)
  rowsOfPeople.forEach((rows, person) => rows.forEach((row) => (personOfRow[row] = person)))
  const sampled = rowsOfPeople.flatMap((rows) => rows.slice(0, rowsOfPerson))
  const blockSize = Math.min(sampled.length, largestBlock)
  const telling = tellingFeatures(features, Math.min(500, Math.ceil(work / blockSize ** 2)))
  if (telling.length < fewestFeatures) return []
  const columns = telling.map(scaledValues)
  // Rows that are mostly missing would all be alike.
  const rows = sampled.filter(
    (row) =>
      2 * telling.filter(({ column }) => Number.isNaN(column.values[row])).length < telling.length,
  )
  // Values that were rounded can be equal without the rows being that close.
  const leastSquare = sum(telling.map(({ resolution, spread }) => (resolution / spread) ** 2 / 6))
  return blocksOf(rows, columns).flatMap((block) => {
    const peopleCount = new Set(block.map((row) => personOfRow[row])).size
    if (peopleCount < fewestPeople) return []
    const neighbourhoods = neighbourhoodsOf(columns, block, personOfRow, leastSquare)
    const counts = copyCounts(neighbourhoods, peopleCount)
    const claims = neighbourhoods.flatMap(({ row, people: others }, n) =>
      others.slice(0, counts[n]).map((other) => [personOfRow[row], other]),
    )
    const claimed = new Set(claims.map((pair) => pair.join()))
    return claims
      .filter(([person, other]) => claimed.has(`${other},${person}`))
      .map((pair) => pair.map((person) => rowsOfPeople[person][0]))
  })
}

/**
 * Makes one person of rows whose features are the same, or far more alike than those of two
 * patients are, as when one scan is in a table twice or a patient was scanned again.
 */
export function mergeCopies(features: readonly Column[], people: readonly string[]): string[] {
  const exact = mergePeople(people, exactCopies(features, people.length))
  const near = mergePeople(exact, nearCopies(features, exact))
  // A few tight clusters are classes or sites.
  return new Set(near).size < fewestStems ? exact : near
}
