// Counts the pairs behind an AUC or a C-index, for eight weightings of the cases at once.
// main/engine/statistics/pairs.ts is the only caller. A row is eight f64, one for each weighting.
// A case's weights are the row at `weights` + its place × `stride`. `totals` is a row of concordant
// pairs and then a row of all pairs. Imports its memory, and uses none of it for itself.
import { addTo } from './arithmetic/vectors'

const ROW: usize = 64

function integer(list: usize, i: i32): i32 {
  return load<i32>(list + 4 * i)
}

/** Each sample's row is its own weight in `base` times the eight counts (u8) of its owner. */
export function weigh(counts: usize, owners: usize, base: usize, count: i32, weights: usize): void {
  for (let i = 0; i < count; i++, weights += ROW) {
    const own = v128.load64_splat(base + 8 * i)
    const words = v128.load_ext<u8>(counts + 8 * integer(owners, i))
    const low = i32x4.extend_low_i16x8_u(words)
    const high = i32x4.extend_high_i16x8_u(words)
    v128.store(weights, f64x2.mul(own, f64x2.convert_low_i32x4_s(low)))
    v128.store(
      weights,
      f64x2.mul(own, f64x2.convert_low_i32x4_s(v128.shuffle<i64>(low, low, 1, 0))),
      16,
    )
    v128.store(weights, f64x2.mul(own, f64x2.convert_low_i32x4_s(high)), 32)
    v128.store(
      weights,
      f64x2.mul(own, f64x2.convert_low_i32x4_s(v128.shuffle<i64>(high, high, 1, 0))),
      48,
    )
  }
}

/** target = a + b */
function addRows(target: usize, a: usize, b: usize): void {
  v128.store(target, f64x2.add(v128.load(a), v128.load(b)))
  v128.store(target, f64x2.add(v128.load(a, 16), v128.load(b, 16)), 16)
  v128.store(target, f64x2.add(v128.load(a, 32), v128.load(b, 32)), 32)
  v128.store(target, f64x2.add(v128.load(a, 48), v128.load(b, 48)), 48)
}

/** Adds a case's pairs to the totals: its weights times those that it beats, and times all that it meets. */
function addPairs(totals: usize, own: usize, at: usize, beaten: v128, met: usize): void {
  addTo(totals + at, v128.load(own + at), beaten)
  addTo(totals + ROW + at, v128.load(own + at), v128.load(met + at))
}

function half(values: v128): v128 {
  return f64x2.mul(values, f64x2.splat(0.5))
}

/**
 * `list` has the places of the `negatives` in order of score. Then, for each positive, it has its place, the
 * number of negatives with a lower score, and that number with the ties. `running` has a row more than there are negatives.
 */
export function countClassPairs(
  list: usize,
  length: i32,
  negatives: i32,
  weights: usize,
  stride: u32,
  running: usize,
  totals: usize,
): void {
  memory.fill(running, 0, ROW)
  let all = running
  for (let n = 0; n < negatives; n++, all += ROW)
    inline.always(addRows(all + ROW, all, weights + stride * integer(list, n)))
  for (let i = negatives; i < length; i += 3) {
    const own = weights + stride * integer(list, i)
    const below = running + ROW * integer(list, i + 1)
    const upTo = running + ROW * integer(list, i + 2)
    for (let at: usize = 0; at < ROW; at += 16)
      inline.always(
        addPairs(
          totals,
          own,
          at,
          half(f64x2.add(v128.load(below + at), v128.load(upTo + at))),
          all,
        ),
      )
  }
}

/**
 * `list` has a place and a rank for each visit, from the last day to the first. A visit as ~place is compared
 * with the later cases, and any other joins them. They are summed in a complete binary tree, which has a row for each
 * of its `nodes`, and whose leaves are the ranks.
 */
export function countSurvivalPairs(
  list: usize,
  length: i32,
  nodes: i32,
  weights: usize,
  stride: u32,
  tree: usize,
  totals: usize,
): void {
  memory.fill(tree, 0, ROW * nodes)
  for (let i = 0; i < length; i += 2) {
    const place = integer(list, i)
    let node = (nodes >> 1) + integer(list, i + 1)
    if (place >= 0) {
      for (; node > 0; node >>= 1)
        inline.always(addRows(tree + ROW * node, tree + ROW * node, weights + stride * place))
      continue
    }
    const ties = tree + ROW * node
    let a = half(v128.load(ties))
    let b = half(v128.load(ties, 16))
    let c = half(v128.load(ties, 32))
    let d = half(v128.load(ties, 48))
    for (; node > 1; node >>= 1) {
      // A right child adds its left sibling. A left child adds the empty node 0, which avoids a branch.
      const lower = tree + ROW * ((node - 1) & -(node & 1))
      a = f64x2.add(a, v128.load(lower))
      b = f64x2.add(b, v128.load(lower, 16))
      c = f64x2.add(c, v128.load(lower, 32))
      d = f64x2.add(d, v128.load(lower, 48))
    }
    const own = weights + stride * ~place
    inline.always(addPairs(totals, own, 0, a, tree + ROW))
    inline.always(addPairs(totals, own, 16, b, tree + ROW))
    inline.always(addPairs(totals, own, 32, c, tree + ROW))
    inline.always(addPairs(totals, own, 48, d, tree + ROW))
  }
}
