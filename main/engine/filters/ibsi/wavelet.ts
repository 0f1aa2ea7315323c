import * as z from 'zod'
import type { Boundary } from '../../image/boundary'
import { evenReach, filter, type FilterInput } from '../filter'
import { identity, radiusOf, spread } from '../linear/kernel'
import { noRotation, pool, rotate, type Rotation, rotations } from '../linear/pooling'
import { afterStage, convolve, convolveEach, marginOf, type Separable } from '../linear/separable'
import { allBands, waveletKernels, waveletName } from '../linear/wavelets'
import { pooling, rotationInvariant, spatial } from '../params'

interface Transform {
  readonly wavelet: string
  readonly level: number
  readonly boundary: Boundary
}

/** A band's letters go along x, y and z. */
function bandKernels(wavelet: string, band: string, level: number): Separable {
  const kernels = waveletKernels(wavelet)
  const [x, y, z = identity] = [...band].map((letter) => spread(kernels[letter], 2 ** (level - 1)))
  return [x, y, z]
}

/** The input of a level's bands: the low-pass band of the level before. */
function approximation(
  input: FilterInput,
  transform: Transform,
  lowBand: string,
  turn: Rotation,
): FilterInput {
  const { wavelet, level, boundary } = transform
  if (level === 1) return input
  return afterStage(input, marginOf([bandKernels(wavelet, lowBand, level)]), boundary, (over) =>
    convolve(
      approximation(over, { ...transform, level: level - 1 }, lowBand, turn),
      rotate(bandKernels(wavelet, lowBand, level - 1), turn),
      boundary,
    ),
  )
}

/** The bands turned by rotations that have the same flips, and so the same approximation. */
function respond(
  input: FilterInput,
  transform: Transform,
  bands: readonly string[],
  turns: readonly Rotation[],
): Iterable<Float64Array> {
  const kernels = bands.flatMap((band) =>
    turns.map((turn) => rotate(bandKernels(transform.wavelet, band, transform.level), turn)),
  )
  const low = approximation(input, transform, 'L'.repeat(bands[0].length), turns[0])
  return convolveEach(low, kernels, transform.boundary)
}

function* everyRotation(
  input: FilterInput,
  transform: Transform,
  band: string,
): Generator<Float64Array> {
  const turns = rotations(band.length)
  for (const flips of new Set(turns.map((turn) => turn.flips))) {
    yield* respond(
      input,
      transform,
      [band],
      turns.filter((turn) => turn.flips === flips),
    )
  }
}

/** With x changing fastest, so that neighbours share their passes along z and y. */
function bandsOf({ bands, dimensions }: { bands?: string[]; dimensions: number }): string[] {
  return bands ?? allBands(dimensions).map((band) => [...band].reverse().join(''))
}

export const wavelet = filter({
  id: 'wavelet',
  version: 1,
  titles: [[/^wavelet-([\w.]+)-(\d+)-([LH]+)/, 'wavelet $1 level $2 $3']],
  doc: 'Bands of the undecimated separable wavelet transform, as IBSI defines it.',
  params: z
    .strictObject({
      wavelet: waveletName,
      level: z
        .int()
        .min(1)
        .max(5)
        .default(1)
        .describe('The level of decomposition. Each doubles the scale.'),
      bands: z
        .array(z.string().regex(/^[LH]{2,3}$/, 'Spell a band with L and H, such as LLH.'))
        .min(1)
        .optional()
        .describe('L is low-pass and H is high-pass, along x, y and z. The default is all bands.'),
      rotationInvariant,
      pooling: pooling('average'),
      ...spatial,
    })
    .refine(({ bands = [], dimensions }) => bands.every((band) => band.length === dimensions), {
      path: ['bands'],
      error: 'Give one letter for each dimension, such as LH in 2D or LLH in 3D.',
    }),
  names: (params) =>
    bandsOf(params).map(
      (band) =>
        `wavelet-${params.wavelet.replace('.', 'p')}-${params.level}-${band}${params.rotationInvariant ? `-${params.pooling}` : ''}`,
    ),
  reach: ({ wavelet, level, dimensions }) =>
    evenReach(radiusOf(waveletKernels(wavelet).L) * (2 ** level - 1), dimensions),
  *apply(input, params) {
    const bands = bandsOf(params)
    if (params.rotationInvariant) {
      for (const band of bands) yield pool(everyRotation(input, params, band), params.pooling)
    } else {
      yield* respond(input, params, bands, [noRotation])
    }
  },
})
