import * as z from 'zod'
import { readBlock } from '../../image/block'
import { evenReach, filter } from '../filter'
import type { Transfer } from '../linear/gains'
import { filterSpectrum } from '../linear/spectral'
import { spatial } from '../params'

/** cos(π/2 · log₂(2ν / ν_B)) between ν_B / 4 and ν_B, where ν_B halves with each level. */
export function simoncelliGain(level: number): Transfer['gain'] {
  const scale = 4 ** (level - 1)
  return (x, y, z) => {
    const squared = scale * (x * x + y * y + z * z)
    return squared < 1 / 16 || squared > 1 ? 0 : Math.cos((Math.PI / 4) * Math.log2(4 * squared))
  }
}

export const simoncelli = filter({
  id: 'simoncelli',
  version: 1,
  titles: [[/^simoncelli-(\d+)-(\dD)$/, 'Simoncelli wavelet level $1 $2']],
  doc: "Simoncelli's isotropic band-pass wavelet, as IBSI defines it. Its scale is in voxels, so resample to cubes first.",
  params: z.strictObject({
    levels: z
      .array(z.int().min(1).max(6))
      .min(1)
      .default([1])
      .describe('The levels to compute. Each level doubles the scale.'),
    ...spatial,
  }),
  names: ({ levels, dimensions }) => levels.map((level) => `simoncelli-${level}-${dimensions}D`),
  reach: ({ dimensions }) => evenReach(Infinity, dimensions),
  apply: (input, { levels, dimensions, boundary }) =>
    filterSpectrum(
      input,
      dimensions,
      boundary,
      levels.map((level) => ({ gain: simoncelliGain(level), oddAxes: [] })),
      (box, reuse) => readBlock(input.image, box, boundary, reuse),
    ),
})
