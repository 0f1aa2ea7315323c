import { base64 } from '../../../wasm/kernels/built/softmax'
import { memoryOf } from '../kernel'

/** What wasm/kernels/softmax.ts exports. */
interface Kernel {
  softmax(...args: number[]): void
}

interface Softmax {
  /** By class, then by row. */
  readonly probabilities: readonly Float64Array[]
  /** By row: the highest score. */
  readonly tops: Float64Array
  /** By row: the sum of exp(score − highest). */
  readonly totals: Float64Array
}

const memoryFor = memoryOf<Kernel>(base64)
let latest: (Softmax & { readonly run: () => void }) | undefined

function layOut(classes: number, rowCount: number): NonNullable<typeof latest> {
  const stride = rowCount + (rowCount % 2)
  const { kernel, floats } = memoryFor(8 * stride * (classes + 2))
  const [tops, totals, ...probabilities] = Array.from({ length: classes + 2 }, () =>
    floats(stride).subarray(0, rowCount),
  )
  const [scoresAt, topsAt, totalsAt] = [probabilities[0], tops, totals].map((own) => own.byteOffset)
  const run = (): void => kernel.softmax(scoresAt, classes, 8 * stride, topsAt, totalsAt)
  return { probabilities, tops, totals, run }
}

/** The softmax of scores given by class, then by row. The result is valid only until the next call. */
export function softmaxRows(scores: readonly Float64Array[]): Softmax {
  if (latest?.probabilities.length !== scores.length || latest.tops.length !== scores[0].length)
    latest = layOut(scores.length, scores[0].length)
  for (let k = 0; k < scores.length; k++) latest.probabilities[k].set(scores[k])
  latest.run()
  return latest
}

/** Σ weight × log(total), for totals of exponentials that lie within 10^±200. Rows of equal weight share one logarithm. */
export function weightedLogSum(totals: Float64Array, weights: Float64Array): number {
  let logSum = 0
  let weight = 0
  let product = 1
  for (let row = 0; row < weights.length; row++) {
    if (weights[row] === 0) continue
    if (weights[row] !== weight || product > 1e100 || product < 1e-100) {
      logSum += weight * Math.log(product)
      weight = weights[row]
      product = 1
    }
    product *= totals[row]
  }
  return logSum + weight * Math.log(product)
}
