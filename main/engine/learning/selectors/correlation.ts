import * as z from 'zod'
import { ranks } from '../../statistics/descriptive'
import { addProducts } from '../../statistics/products'
import { selector } from '../entries'
import { descending, dot, range, unitVector, vectors } from '../vectors'
import { relevance } from './association'

const OFFERED_AT_ONCE = 64
const COMPARED_AT_ONCE = 256

/**
 * The kept unit vectors. Two have |r| > threshold when |a − b|² or |a + b|² is under
 * 2(1 − threshold). Both sums only grow, so nearly every pair is cleared by its first few rows,
 * whose products are taken for many pairs at once.
 */
class Kept {
  private readonly units: Float64Array[] = []
  /** For each run of kept vectors: by row of the head, then by vector. */
  private readonly heads: Float64Array[][] = []
  private readonly headSquares: Float64Array
  private readonly headLength: number
  private readonly products = vectors(OFFERED_AT_ONCE, COMPARED_AT_ONCE)
  private readonly limit: number

  constructor(mostKept: number, rowCount: number, threshold: number) {
    this.limit = 2 * (1 - threshold) - 1e-12
    this.headLength = Math.min(Math.ceil(0.8 * Math.max(this.limit, 0) * rowCount) + 8, rowCount)
    this.headSquares = new Float64Array(mostKept)
  }

  /** Adds each vector unless it is too correlated with a kept vector. Returns which were added. */
  offer(units: readonly Float64Array[]): boolean[] {
    const earlier = this.units.length
    const heads = units.map((unit) => unit.subarray(0, this.headLength))
    const squares = heads.map((head) => dot(head, head))
    let open = range(units.length)
    // Correlated features are usually close together in the order, so the search runs backwards.
    for (let run = this.heads.length - 1; run >= 0; run--) {
      const products = open.map((_, at) => this.products[at].fill(0))
      addProducts(
        products,
        open.map((i) => heads[i]),
        this.heads[run],
      )
      open = open.filter((i, at) => !this.hasTwinIn(run, units[i], squares[i], products[at]))
    }
    return units.map((unit, i) => {
      const isNew =
        open.includes(i) && !this.units.slice(earlier).some((other) => this.areTwins(unit, other))
      if (isNew) this.add(unit, squares[i])
      return isNew
    })
  }

  private hasTwinIn(
    run: number,
    unit: Float64Array,
    squares: number,
    products: Float64Array,
  ): boolean {
    const { units, headSquares } = this
    const first = run * COMPARED_AT_ONCE
    const limit = this.limit - squares
    for (let k = Math.min(units.length - first, COMPARED_AT_ONCE) - 1; k >= 0; k--)
      if (
        headSquares[first + k] - 2 * Math.abs(products[k]) < limit &&
        this.areTwins(unit, units[first + k])
      )
        return true
    return false
  }

  private areTwins(a: Float64Array, b: Float64Array): boolean {
    return 2 - 2 * Math.abs(dot(a, b)) < this.limit
  }

  private add(unit: Float64Array, squares: number): void {
    const place = this.units.push(unit) - 1
    this.headSquares[place] = squares
    if (place % COMPARED_AT_ONCE === 0) this.heads.push(vectors(this.headLength, COMPARED_AT_ONCE))
    this.heads[this.heads.length - 1].forEach((row, i) => (row[place % COMPARED_AT_ONCE] = unit[i]))
  }
}

export const correlation = selector({
  id: 'correlation',
  doc: 'Removes redundant features. It takes the features in order, and drops each one that is strongly correlated with a feature already kept.',
  outcomes: ['classes', 'survival'],
  params: z.strictObject({
    threshold: z
      .number()
      .min(0)
      .max(1)
      .default(0.9)
      .describe('The greatest absolute correlation between kept features.'),
    method: z
      .enum(['pearson', 'spearman'])
      .default('pearson')
      .describe('Pearson correlates the values, and Spearman correlates their ranks.'),
    prefer: z
      .enum(['outcome', 'order'])
      .default('outcome')
      .describe(
        'Which features are preferred: those most associated with the outcome, or the earlier columns.',
      ),
  }),
  select(candidates, { threshold, method, prefer }) {
    const { columns, rowCount } = candidates
    const chosen = new Kept(columns.length, rowCount, threshold)
    const inTurn = prefer === 'outcome' ? descending(relevance(candidates)) : range(columns.length)
    const kept: number[] = []
    for (let first = 0; first < inTurn.length; first += OFFERED_AT_ONCE) {
      const some = inTurn.slice(first, first + OFFERED_AT_ONCE)
      const added = chosen.offer(
        some.map((j) =>
          unitVector(method === 'spearman' ? ranks(columns[j].values) : columns[j].values),
        ),
      )
      kept.push(...some.filter((_, i) => added[i]))
    }
    return { kept }
  },
})
