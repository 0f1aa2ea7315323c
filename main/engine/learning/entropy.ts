import type { Numbers } from '../statistics/descriptive'

/** Counts are mostly small whole numbers, and looking one up is far quicker than a logarithm. */
let known: Float64Array | undefined

export function xLog2x(x: number): number {
  known ??= new Float64Array(8192).map((_, n) => n && n * Math.log2(n))
  if ((x | 0) === x && x >= 0 && x < known.length) return known[x]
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
