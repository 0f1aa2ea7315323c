import { base64 } from '../../../wasm/kernels/built/pairs'
import { memoryOf } from '../kernel'
import { sum } from './descriptive'

type Counter = 'countClassPairs' | 'countSurvivalPairs'
/** What wasm/kernels/pairs.ts exports. */
type Kernel = Record<Counter | 'weigh', (...args: number[]) => void>

/** The kernel counts this many weightings at once. */
export const BATCH = 8

/** Pairs that a score puts in the right order (a tie counts half), out of all comparable pairs. */
export interface PairCount {
  readonly concordant: number
  readonly pairs: number
}

/** Cases that are sorted once, so that their pairs can be counted in one pass under any weights. */
export interface SortedCases {
  readonly counter: Counter
  /** These two are as the counter describes them. */
  readonly list: Int32Array
  readonly size: number
}

/** Weights of the samples. Each is the sample's `base` weight, or 1, times a count of its owner. */
export interface Weightings {
  /** By batch, then by owner, then by weighting within the batch. */
  readonly counts: readonly Uint8Array[]
  readonly owners: Int32Array
  readonly base?: Float64Array
}

const memoryFor = memoryOf<Kernel>(base64)

/** For each weighting, the pairs within all the blocks. Without weightings, every case counts once. */
function totalsOf(
  blocks: readonly SortedCases[],
  weightings?: Weightings,
): Record<keyof PairCount, Float64Array> {
  const samples = weightings?.owners.length ?? 1
  const rows = blocks.reduce((most, { size }) => Math.max(most, size + 1), 0)
  const listed = sum(blocks.map(({ list }) => list.length))
  const countBytes = weightings?.counts.at(0)?.length ?? 0
  const { kernel, floats, integers } = memoryFor(
    8 * BATCH * (samples + rows + 2) + 12 * samples + countBytes + 4 * listed,
  )
  const [weights, scratch, totals] = [samples, rows, 2].map((count) => floats(BATCH * count))
  const lists = integers(listed)
  let next = 0
  for (const { list } of blocks) {
    lists.set(list, next)
    next += list.length
  }
  const [listsAt, weightsAt, scratchAt, totalsAt] = [lists, weights, scratch, totals].map(
    (own) => own.byteOffset,
  )
  const [concordant, pairs] = [0, 1].map(
    () => new Float64Array(BATCH * (weightings?.counts.length ?? 1)),
  )
  function countBatch(batch: number, stride: number): void {
    totals.fill(0)
    let at = listsAt
    for (const { counter, list, size } of blocks) {
      kernel[counter](at, list.length, size, weightsAt, stride, scratchAt, totalsAt)
      at += list.byteLength
    }
    for (let n = 0; n < BATCH; n++) {
      concordant[BATCH * batch + n] = totals[n]
      pairs[BATCH * batch + n] = totals[BATCH + n]
    }
  }

  if (!weightings) {
    weights.fill(1)
    countBatch(0, 0)
    return { concordant, pairs }
  }
  const [owners, base] = [integers(samples), floats(samples).fill(1)]
  const counts = new Uint8Array(base.buffer, integers(countBytes / 4).byteOffset, countBytes)
  owners.set(weightings.owners)
  if (weightings.base) base.set(weightings.base)
  weightings.counts.forEach((own, batch) => {
    counts.set(own)
    kernel.weigh(counts.byteOffset, owners.byteOffset, base.byteOffset, samples, weightsAt)
    countBatch(batch, 8 * BATCH)
  })
  return { concordant, pairs }
}

export function countPairs(cases: SortedCases): PairCount {
  const { concordant, pairs } = totalsOf([cases])
  return { concordant: concordant[0], pairs: pairs[0] }
}

/** The share of concordant pairs under each weighting, in whole batches. NaN where there is no pair. */
export function concordantShares(
  blocks: readonly SortedCases[],
  weightings?: Weightings,
): Float64Array {
  const { concordant, pairs } = totalsOf(blocks, weightings)
  for (let n = 0; n < pairs.length; n++) concordant[n] /= pairs[n]
  return concordant
}
