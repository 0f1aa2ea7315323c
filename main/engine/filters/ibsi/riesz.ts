import * as z from 'zod'
import { readBlock } from '../../image/block'
import type { Boundary } from '../../image/boundary'
import { type Box, boxGrid } from '../../image/box'
import type { Grid } from '../../image/volume'
import { evenReach, filter } from '../filter'
import type { Transfer } from '../linear/gains'
import type { Reader } from '../linear/half-spectrum'
import { filterSpectrum } from '../linear/spectral'
import { cutoffSigmas, spatial, spelt } from '../params'
import { laplacianOfGaussian } from './log'
import { simoncelliGain } from './simoncelli'

function factorial(n: number): number {
  return n < 2 ? 1 : n * factorial(n - 1)
}

/** (−i)^L √(L! / l₁! l₂! l₃!) ν₁^l₁ ν₂^l₂ ν₃^l₃ / |ν|^L, times the gain of a band-pass filter. */
function rieszTransfer([lx, ly, lz = 0]: readonly number[], band: Transfer['gain']): Transfer {
  const total = lx + ly + lz
  const sign = total % 4 < 2 ? 1 : -1
  const scale = sign * Math.sqrt(factorial(total) / (factorial(lx) * factorial(ly) * factorial(lz)))
  return {
    oddAxes: [0, 1, 2].filter((axis) => [lx, ly, lz][axis] % 2 === 1),
    gain: (x, y, z) => {
      const length = Math.sqrt(x * x + y * y + z * z)
      let gain = length === 0 ? 0 : scale * band(x, y, z)
      for (let n = 0; n < total && gain !== 0; n++)
        gain *= (n < lx ? x : n < lx + ly ? y : z) / length
      return gain
    },
  }
}

/** A symmetric filter's response to a mirrored image is mirrored too, so only each slice's own part is computed. */
function reader(grid: Grid, boundary: Boundary, respond: (box: Box) => Float64Array): Reader {
  if (boundary !== 'mirror') return respond
  return ({ start, size }, reuse) => {
    const own: Box = { start: [0, 0, start[2]], size: [grid.size[0], grid.size[1], size[2]] }
    const slab = { grid: boxGrid(grid, own), voxels: respond(own) }
    return readBlock(slab, { start: [start[0], start[1], 0], size }, boundary, reuse)
  }
}

export const riesz = filter({
  id: 'riesz',
  version: 1,
  titles: [
    [/^riesz-(\d+)-log-([\d.]+)mm$/, 'Riesz $1 of LoG $2 mm'],
    [/^riesz-(\d+)-simoncelli-(\d+)$/, 'Riesz $1 of Simoncelli level $2'],
  ],
  doc: 'The Riesz transform of a Laplacian of a Gaussian or a Simoncelli band, as IBSI defines it: derivatives along the axes at one scale.',
  params: z
    .strictObject({
      of: z
        .enum(['log', 'simoncelli'])
        .default('log')
        .describe('The band-pass filter that is transformed.'),
      orders: z
        .array(z.array(z.int().min(0).max(6)).min(2).max(3))
        .min(1)
        .default([
          [1, 0, 0],
          [0, 1, 0],
          [0, 0, 1],
        ])
        .describe(
          'Each is the order of the derivative along x, y and (in 3D) z, and gives one response.',
        ),
      sigmaMm: z
        .number()
        .positive()
        .max(100)
        .default(3)
        .describe('For `log`: the standard deviation of the Gaussian.'),
      cutoffSigmas,
      level: z.int().min(1).max(6).default(1).describe('For `simoncelli`: the level of the band.'),
      ...spatial,
    })
    .refine(
      ({ orders, dimensions }) =>
        orders.every((order) => order.length === dimensions && order.some(Boolean)),
      {
        path: ['orders'],
        error: 'Give one order for each dimension, not all of them 0.',
      },
    ),
  names: ({ of, orders, sigmaMm, level }) =>
    orders.map(
      (order) => `riesz-${order.join('')}-${of}-${of === 'log' ? `${spelt(sigmaMm)}mm` : level}`,
    ),
  reach: ({ dimensions }) => evenReach(Infinity, dimensions),
  apply(input, params) {
    const { image } = input
    const { of, sigmaMm, level, dimensions, boundary } = params
    const band = of === 'log' ? () => 1 : simoncelliGain(level)
    const transfers = params.orders.map((order) => rieszTransfer(order, band))
    const read: Reader =
      of === 'log'
        ? reader(image.grid, boundary, (box) =>
            laplacianOfGaussian({ image, box }, sigmaMm, params),
          )
        : (box, reuse) => readBlock(image, box, boundary, reuse)
    return filterSpectrum(input, dimensions, boundary, transfers, read)
  },
})
