import { cellsEnd } from './cells'
import { cells, columns, rows } from './memory'
import { describe, entropy, log2, setResult, tally } from './tally'

/**
 * Sums a matrix of grey level i against a size j (a run's length, a zone's size or depth, a count
 * of neighbours) into the results. Returns its total.
 */
export function summariseSizes(): f64 {
  let total: f64 = 0
  let logs: f64 = 0
  let squares: f64 = 0
  let levelsUsed: u32 = 0
  let sizesUsed: u32 = 0
  // Each pair is the low and the high emphasis: weights of 1 / x² and of x².
  let byLevel = f64x2.splat(0)
  let bySize = f64x2.splat(0)
  let smallByLevel = f64x2.splat(0)
  let largeByLevel = f64x2.splat(0)
  for (let cell = cells; cell < cellsEnd; cell += 16) {
    const i = f64(load<i32>(cell))
    const j = f64(load<i32>(cell, 4))
    const weight = load<f64>(cell, 8)
    total += weight
    logs += weight * inline.always(log2(weight))
    squares += weight * weight
    levelsUsed = inline.always(tally(rows, levelsUsed, load<u32>(cell), weight))
    sizesUsed = inline.always(tally(columns, sizesUsed, load<u32>(cell, 4), weight))
    const level = f64x2.mul(f64x2.splat(weight), f64x2(1 / (i * i), i * i))
    const small = 1 / (j * j)
    byLevel = f64x2.add(byLevel, level)
    bySize = f64x2.add(bySize, f64x2.mul(f64x2.splat(weight), f64x2(small, j * j)))
    smallByLevel = f64x2.add(smallByLevel, f64x2.mul(level, f64x2.splat(small)))
    largeByLevel = f64x2.add(largeByLevel, f64x2.mul(level, f64x2.splat(j * j)))
  }
  if (total === 0) return 0
  describe(rows, levelsUsed, total, 0)
  describe(columns, sizesUsed, total, 6)
  setResult(12, entropy(u32(cellsEnd - cells) / 16, total, logs))
  setResult(13, squares / (total * total))
  setMeans(14, byLevel, total)
  setMeans(16, bySize, total)
  setMeans(18, smallByLevel, total)
  setMeans(20, largeByLevel, total)
  return total
}

function setMeans(index: u32, pair: v128, total: f64): void {
  setResult(index, f64x2.extract_lane(pair, 0) / total)
  setResult(index + 1, f64x2.extract_lane(pair, 1) / total)
}
