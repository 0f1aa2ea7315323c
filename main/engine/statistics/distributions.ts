import betainc from '@stdlib/math-base-special-betainc'
import erfc from '@stdlib/math-base-special-erfc'
import erfcinv from '@stdlib/math-base-special-erfcinv'
import gammainc from '@stdlib/math-base-special-gammainc'

// Each tail is computed directly, never as 1 − CDF, so that small p-values keep their digits.

/** The 97.5th percentile of the standard normal distribution, for 95% intervals. */
export const z95 = 1.959963984540054

export function normalTwoSided(z: number): number {
  return erfc(Math.abs(z) / Math.SQRT2)
}

export function normalQuantile(p: number): number {
  return -Math.SQRT2 * erfcinv(2 * p)
}

export function studentTwoSided(t: number, df: number): number {
  return fisherTail(t * t, 1, df)
}

export function fisherTail(f: number, numeratorDf: number, denominatorDf: number): number {
  const x = denominatorDf / (denominatorDf + numeratorDf * f)
  return betainc(x, denominatorDf / 2, numeratorDf / 2, true, false)
}

export function chiSquareTail(chiSquare: number, df: number): number {
  return chiSquare <= 0 || df === 0 ? 1 : gammainc(chiSquare / 2, df / 2, true, true)
}
