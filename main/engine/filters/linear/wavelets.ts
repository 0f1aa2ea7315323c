import * as z from 'zod'
import { centred, type Kernel } from './kernel'
import weights from './wavelet-weights.json'

/** The published low-pass decomposition weights of each wavelet, in PyWavelets' order and naming. */
const lowPass: Readonly<Record<string, readonly number[]>> = weights

export const waveletName = z
  .enum(Object.keys(lowPass))
  .default('coif1')
  .describe(
    'The wavelet: haar, db1 to db20, sym2 to sym20, coif1 to coif5, or a bior or rbio pair.',
  )

/** The high-pass kernel is the dual wavelet's low-pass one, reversed, with alternating signs. */
export function waveletKernels(name: string): Readonly<Record<string, Kernel>> {
  const dual = name.replace(/bior|rbio/, (family) => (family === 'bior' ? 'rbio' : 'bior'))
  const high = lowPass[dual].toReversed().map((weight, n) => (n % 2 === 0 ? -weight : weight))
  return { L: centred(lowPass[name]), H: centred(high) }
}

/** Every word of L and H, with the first letter changing slowest. */
export function allBands(letters: number): string[] {
  return letters === 0 ? [''] : allBands(letters - 1).flatMap((band) => [`${band}L`, `${band}H`])
}
