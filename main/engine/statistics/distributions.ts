import betainc from '@stdlib/math-base-special-betainc'
import gammainc from '@stdlib/math-base-special-gammainc'
import { normalQuantile } from './normal'

// Each tail is computed directly, never as 1 − CDF, so that small p-values keep their digits.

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

/** The critical value of F whose upper tail probability is `tail`, which must be under 0.5. */
export function fisherCritical(tail: number, numeratorDf: number, denominatorDf: number): number {
  // As a normal deviate, the tail is nearly linear in log F, so false position needs few steps.
  const wanted = normalQuantile(tail)
  const excess = (logF: number): number =>
    normalQuantile(Math.max(fisherTail(Math.exp(logF), numeratorDf, denominatorDf), 1e-300)) -
    wanted
  let [a, b] = [0, Math.min(3 * Math.sqrt(1 / numeratorDf + 1 / denominatorDf), 10)]
  let [excessA, excessB] = [excess(a), excess(b)]
  // Widen the bracket until it holds the root. With far less than one degree of freedom, give up at
  // a huge value.
  while (excessA * excessB > 0 && Math.abs(b) < 100) excessB = excess((b *= excessA > 0 ? 2 : -2))
  for (let steps = 0; steps < 50 && excessA * excessB < 0 && Math.abs(excessB) > 1e-9; steps++) {
    const next = b - (excessB * (b - a)) / (excessB - excessA)
    const excessNext = excess(next)
    // The Illinois rule: halve the weight of an end of the bracket that did not move.
    if (excessNext * excessB < 0) [a, excessA] = [b, excessB]
    else excessA /= 2
    ;[b, excessB] = [next, excessNext]
  }
  return Math.exp(b)
}
