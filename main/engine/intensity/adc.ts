import type { Series, Volume } from '../image/volume'
import { InputError } from '../input-error'
import { mean, squaredDeviations } from '../statistics/descriptive'

/** Above this b-value, in s/mm², the signal no longer falls as one exponential. */
const highestB = 1500

/** Below this span of b-values, perfusion and noise outweigh diffusion. */
const minSpanB = 200

const spanOf = (values: readonly number[]): number => Math.max(...values) - Math.min(...values)

/**
 * The apparent diffusion coefficient in 10⁻⁶ mm²/s, as scanners write it: minus the slope of the log
 * signal against b. The fit is unweighted, so that several directions give their trace.
 * It is 0 where every volume is blank, and missing where only some are.
 */
export function adcOf({ grid, frames }: Series, bValues: readonly number[]): Volume<Float32Array> {
  const all = [...bValues.keys()]
  const low = all.filter((n) => bValues[n] <= highestB)
  const used = spanOf(low.map((n) => bValues[n])) >= minSpanB ? low : all
  const b = used.map((n) => bValues[n])
  if (spanOf(b) < minSpanB) {
    throw new InputError(
      `ADC needs b-values that differ by at least ${minSpanB} s/mm², and the diffusion series has ${[...new Set(bValues)].join(', ')}. Import the scanner's ADC map instead.`,
    )
  }
  const [centre, squares] = [mean(b), squaredDeviations(b)]
  const weights = b.map((value) => (-1e6 * (value - centre)) / squares)
  const voxels = new Float32Array(frames[0].length)
  for (let at = 0; at < voxels.length; at++) {
    let [adc, blank] = [0, 0]
    for (let n = 0; n < used.length; n++) {
      const signal = frames[used[n]][at]
      if (signal <= 0) blank++
      else adc += weights[n] * Math.log(signal)
    }
    voxels[at] = blank === 0 ? adc : blank === used.length ? 0 : NaN
  }
  return { grid, voxels }
}
