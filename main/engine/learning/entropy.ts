import type { Numbers } from '../statistics/descriptive'

/** Counts are mostly small whole numbers, and looking one up is far quicker than a logarithm. */
let known: Float64Array | undefined

/** n log₂ n for each whole number n, from 0 to at least `most`. */
export function xLog2xTable(most: number): Float64Array {
  if (!known || known.length <= most)
    known = new Float64Array(Math.max(8192, most + 1)).map((_, n) => n && n * Math.log2(n))
  return known
}

export function xLog2x(x: number): number {
  const table = known ?? xLog2xTable(0)
  if ((x | 0) === x && x >= 0 && x < table.length) return table[x]
  return x > 0 ? x * Math.log2(x) : 0
}

/** The entropy of these counts in bits, times their total. */
export function information(counts: Numbers): number {
  let [total, terms] = [0, 0]
  for (let i = 0; i < counts.length; i++) {
    total += counts[i]
    terms += xLog2x(counts[i])
  }
  return xLog2x(total) - terms
}
