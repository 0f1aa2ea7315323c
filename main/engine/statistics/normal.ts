// Apart from the other distributions, whose library is large and is not needed by most commands.
import erfc from '@stdlib/math-base-special-erfc'
import erfcinv from '@stdlib/math-base-special-erfcinv'

/** The 97.5th percentile of the standard normal distribution, for 95% intervals. */
export const z95 = 1.959963984540054

export function normalTwoSided(z: number): number {
  return erfc(Math.abs(z) / Math.SQRT2)
}

export function normalQuantile(p: number): number {
  return -Math.SQRT2 * erfcinv(2 * p)
}
