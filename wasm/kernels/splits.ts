// Sorts the rows of a tree's node by a column, and scores every cut between them.
// No inner loop branches on the data, since such branches cannot be predicted.
// Imports its memory, and uses none of it for itself. trees/sorter.ts describes the arrays.

/** A subset of at least one in this many rows is picked out of a column's whole order. */
const PICKED_ONE_IN = 6
const MOST_COUNTED = 32

let rowCount = 0
let packings: usize = 0
let subset: usize = 0
let isMember: usize = 0
let sorted: usize = 0
let bitmap: usize = 0
let summary: usize = 0
let counted: usize = 0
let scratch: usize = 0
let labels: usize = 0
let weights: usize = 0
let values: usize = 0
let gains: usize = 0
let sums: usize = 0

export function layOut(
  rows: i32,
  packingsAt: usize,
  subsetAt: usize,
  isMemberAt: usize,
  sortedAt: usize,
  bitmapAt: usize,
  summaryAt: usize,
  countedAt: usize,
  scratchAt: usize,
  labelsAt: usize,
  weightsAt: usize,
  valuesAt: usize,
  gainsAt: usize,
  sumsAt: usize,
): void {
  rowCount = rows
  packings = packingsAt
  subset = subsetAt
  isMember = isMemberAt
  sorted = sortedAt
  bitmap = bitmapAt
  summary = summaryAt
  counted = countedAt
  scratch = scratchAt
  labels = labelsAt
  weights = weightsAt
  values = valuesAt
  gains = gainsAt
  sums = sumsAt
  // For each choice among four lanes, the swizzle that moves those chosen to the front.
  for (let choice = 0; choice < 16; choice++)
    for (let left = choice, lane = 0; left !== 0; left &= left - 1)
      setInteger(packings, 4 * choice + lane++, 0x03020100 + 0x04040404 * ctz(left))
}

function integer(array: usize, i: i32): i32 {
  return load<i32>(array + ((<usize>i) << 2))
}

function setInteger(array: usize, i: i32, value: i32): void {
  store<i32>(array + ((<usize>i) << 2), value)
}

function float(array: usize, i: i32): f64 {
  return load<f64>(array + ((<usize>i) << 3))
}

function setFloat(array: usize, i: i32, value: f64): void {
  store<f64>(array + ((<usize>i) << 3), value)
}

/** A bit for each of four rows that is a member. */
function membersAmong(rows: usize, members: usize): i32 {
  return (
    integer(members, load<i32>(rows)) |
    (integer(members, load<i32>(rows, 4)) << 1) |
    (integer(members, load<i32>(rows, 8)) << 2) |
    (integer(members, load<i32>(rows, 12)) << 3)
  )
}

function packed(rows: usize, choice: i32, table: usize): v128 {
  return v128.swizzle(v128.load(rows), v128.load(table + ((<usize>choice) << 4)))
}

/** An order is padded to a multiple of 16 with a row that is never a member. */
function pick(order: usize): void {
  const members = isMember
  const table = packings
  let to = sorted
  for (const end = order + ((<usize>rowCount) << 2); order < end; order += 64) {
    const a = membersAmong(order, members)
    const b = membersAmong(order + 16, members)
    const c = membersAmong(order + 32, members)
    const d = membersAmong(order + 48, members)
    const first = packed(order, a, table)
    const second = packed(order + 16, b, table)
    const third = packed(order + 32, c, table)
    const fourth = packed(order + 48, d, table)
    v128.store(to, first)
    v128.store((to += popcnt(a) << 2), second)
    v128.store((to += popcnt(b) << 2), third)
    v128.store((to += popcnt(c) << 2), fourth)
    to += popcnt(d) << 2
  }
}

/** Fills `scratch` with the subset's ranks. */
function gatherRanks(ranks: usize, count: i32): void {
  const rows = subset
  const own = scratch
  for (let i = 0; i < count; i++) setInteger(own, i, integer(ranks, integer(rows, i)))
}

/** Writes four rows of the subset, from `first`, at their places. */
function place(first: i32, places: v128): void {
  const out = sorted
  const rows = v128.load(subset + ((<usize>first) << 2))
  v128.store32_lane(out + ((<usize>i32x4.extract_lane(places, 0)) << 2), rows, 0)
  v128.store32_lane(out + ((<usize>i32x4.extract_lane(places, 1)) << 2), rows, 1)
  v128.store32_lane(out + ((<usize>i32x4.extract_lane(places, 2)) << 2), rows, 2)
  v128.store32_lane(out + ((<usize>i32x4.extract_lane(places, 3)) << 2), rows, 3)
}

/** A row's place is the number of lower ranks, which is counted for four rows at once. */
function sortByCounting(count: i32): void {
  const own = scratch
  // The padding ranks last, so it lands just past the result.
  const end = own + ((<usize>count) << 2)
  v128.store(end, i32x4.splat(i32.MAX_VALUE))
  for (let i = 0; i < count; i += 4) {
    const four = v128.load(own + ((<usize>i) << 2))
    let lower = i32x4.splat(0)
    for (let at = own; at < end; at += 8) {
      lower = i32x4.sub(lower, i32x4.gt_s(four, v128.load32_splat(at)))
      lower = i32x4.sub(lower, i32x4.gt_s(four, v128.load32_splat(at, 4)))
    }
    place(i, lower)
  }
}

function setBit(bits: usize, bit: i32): void {
  const word = bits + ((<usize>(bit >> 6)) << 3)
  store<u64>(word, load<u64>(word) | ((<u64>1) << bit))
}

/** `words` has for each word of the bitmap a copy, and the number of bits in the words before it. */
function bitsBelow(rank: i32, words: usize): i32 {
  const word = words + ((<usize>(rank >> 6)) << 4)
  return load<i32>(word, 8) + <i32>popcnt(load<u64>(word) & (((<u64>1) << rank) - 1))
}

/** Ranks are distinct, so with one bit set for each, a row's place is the number of bits below. */
function sortByBits(count: i32): void {
  const own = scratch
  const bits = bitmap
  const groups = summary
  const words = counted
  const rows = subset
  const out = sorted
  for (let i = 0; i < count; i++) {
    const rank = integer(own, i)
    setBit(bits, rank)
    setBit(groups, rank >> 6)
  }
  for (let group = 0, below = 0; group << 12 < rowCount; group++) {
    for (let left = load<u64>(groups + ((<usize>group) << 3)); left !== 0; left &= left - 1) {
      const at = (<usize>(group << 6) + <usize>ctz(left)) << 3
      const word = load<u64>(bits + at)
      store<u64>(bits + at, 0)
      store<u64>(words + 2 * at, word)
      store<i32>(words + 2 * at, below, 8)
      below += <i32>popcnt(word)
    }
    store<u64>(groups + ((<usize>group) << 3), 0)
  }
  for (let i = 0; i < count; i++)
    setInteger(out, bitsBelow(integer(own, i), words), integer(rows, i))
}

/** Puts the first `count` rows of `subset` into `sorted`, given a column's rows by rank and ranks by row. */
export function sort(order: usize, ranks: usize, count: i32): void {
  if (count === rowCount) memory.copy(sorted, order, (<usize>count) << 2)
  else if (count * PICKED_ONE_IN >= rowCount) pick(order)
  else {
    gatherRanks(ranks, count)
    if (count <= MOST_COUNTED) sortByCounting(count)
    else sortByBits(count)
  }
}

/** The first place of the greatest of `gains[from..to)`, or -1 if that is under `least`, which is positive. */
export function greatestGain(from: i32, to: i32, least: f64): i32 {
  const end = gains + ((<usize>to) << 3)
  let even = f64x2.splat(0)
  let odd = even
  v128.store(end, even)
  v128.store(end, even, 16)
  for (let at = gains + ((<usize>from) << 3); at < end; at += 32) {
    even = f64x2.pmax(even, v128.load(at))
    odd = f64x2.pmax(odd, v128.load(at, 16))
  }
  even = f64x2.pmax(even, odd)
  const greatest = f64x2.extract_lane(f64x2.pmax(even, v128.shuffle<f64>(even, even, 1, 0)), 0)
  if (greatest < least) return -1
  while (float(gains, from) !== greatest) from++
  return from
}

// For each i below `count`, a scan writes the gain of sending `sorted[0..i]` to the left.

/**
 * Weighted Gini impurity is W − Σw²/W, and moving one row changes one term of each sum. `sums` has
 * the weight of each class, then room for as many.
 */
export function scanGini(count: i32, classes: i32, total: f64): void {
  const rows = sorted
  const rowLabels = labels
  const rowWeights = weights
  const out = gains
  const totals = sums
  const left = totals + ((<usize>classes) << 3)
  let leftWeight: f64 = 0
  let leftSquares: f64 = 0
  let rightSquares: f64 = 0
  for (let k = 0; k < classes; k++) {
    setFloat(left, k, 0)
    rightSquares += float(totals, k) * float(totals, k)
  }
  const before = rightSquares / total
  for (let i = 0; i < count; i++) {
    const row = integer(rows, i)
    const weight = float(rowWeights, row)
    const label = integer(rowLabels, row)
    const own = float(left, label)
    leftSquares += weight * (own + own + weight)
    rightSquares -= weight * (2 * (float(totals, label) - own) - weight)
    setFloat(left, label, own + weight)
    leftWeight += weight
    const sides = f64x2.div(f64x2(leftSquares, rightSquares), f64x2(leftWeight, total - leftWeight))
    setFloat(out, i, f64x2.extract_lane(sides, 0) + f64x2.extract_lane(sides, 1) - before)
  }
}

/** The fall in the weighted squared error about each side's mean, of `values` that are already weighted. */
export function scanSquares(count: i32, valueSum: f64, weightSum: f64): void {
  const rows = sorted
  const rowValues = values
  const rowWeights = weights
  const out = gains
  const value = f64x2.splat(valueSum)
  const weight = f64x2.splat(weightSum)
  let leftValue: f64 = 0
  let leftWeight: f64 = 0
  for (let i = 0; i < count; i += 2) {
    const first = integer(rows, i)
    const second = integer(rows, i + 1)
    const firstValue = leftValue + float(rowValues, first)
    const firstWeight = leftWeight + float(rowWeights, first)
    leftValue = firstValue + float(rowValues, second)
    leftWeight = firstWeight + float(rowWeights, second)
    const left = f64x2(firstWeight, leftWeight)
    const excess = f64x2.sub(
      f64x2.mul(f64x2(firstValue, leftValue), weight),
      f64x2.mul(value, left),
    )
    const spread = f64x2.mul(f64x2.mul(left, f64x2.sub(weight, left)), weight)
    v128.store(out + ((<usize>i) << 3), f64x2.div(f64x2.mul(excess, excess), spread))
  }
}

/**
 * The log-rank χ², as trees/log-rank-split.ts derives it. A row's label is its level, and its value
 * is its weighted excess of events. `sums` has two for each level from 0, then room for four times as many.
 */
export function scanLogRank(count: i32, levels: i32): void {
  const rows = sorted
  const out = gains
  const byLevel = sums
  // A complete binary tree of sums, with a leaf for each level. Node 0 stays zero.
  const tree = byLevel + ((<usize>(levels + 1)) << 4)
  const leaves = 1 << (32 - clz(levels))
  for (let node = 0; node < 2 * leaves; node++)
    v128.store(tree + ((<usize>node) << 4), f64x2.splat(0))
  let excess: f64 = 0
  let variance: f64 = 0
  let leftWeight: f64 = 0
  for (let i = 0; i < count; i++) {
    const row = integer(rows, i)
    const k = integer(labels, row)
    if (k > 0) {
      const weight = float(weights, row)
      const own = float(byLevel, 2 * k + 1)
      // A pair of rows shares the event times of the one that leaves first.
      let earlier = f64x2.splat(0)
      const added = f64x2(weight, weight * own)
      // Unlike those of a Fenwick tree, these walks to the root are all of one length, which can be predicted.
      for (let after = leaves + k, node = after - 1; after > 1; after >>= 1, node >>= 1) {
        const leftSibling = (after - 1) & -(after & 1)
        earlier = f64x2.add(earlier, v128.load(tree + ((<usize>leftSibling) << 4)))
        const at = tree + ((<usize>node) << 4)
        v128.store(at, f64x2.add(v128.load(at), added))
      }
      const later = leftWeight - f64x2.extract_lane(earlier, 0)
      const shared = f64x2.extract_lane(earlier, 1) + own * later
      variance += weight * (float(byLevel, 2 * k) - weight * own - 2 * shared)
      excess += float(values, row)
      leftWeight += weight
    }
    setFloat(out, i, variance > 1e-9 ? (excess * excess) / variance : 0)
  }
}
