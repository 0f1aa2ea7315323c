import * as z from 'zod'
import { planes } from '../../image/orient'
import { vec3, voxelCount } from '../../image/volume'
import { filter, type FilterInput } from '../filter'
import { anatomicalFrame, inFrame } from '../frame'
import { convolveSlices, sampledPlane } from '../linear/planar'
import { pool } from '../linear/pooling'
import { boundary, cutoffSigmas, plane, pooling, spelt } from '../params'

const params = z.strictObject({
  sigmaMm: z
    .number()
    .positive()
    .max(100)
    .default(5)
    .describe('The standard deviation of the envelope along the wave.'),
  wavelengthMm: z.number().positive().default(4).describe('The wavelength, λ.'),
  gamma: z
    .number()
    .min(0.1)
    .max(10)
    .default(1)
    .describe('How many times narrower the envelope is across the wave than along it.'),
  anglesDegrees: z
    .array(z.number().min(0).max(360))
    .min(1)
    .max(72)
    .default([0, 45, 90, 135])
    .describe('The directions of the wave, from x towards y.'),
  rotationInvariant: z.boolean().default(false).describe('Combines all angles into one response.'),
  pooling: pooling('average'),
  orthogonalPlanes: z
    .boolean()
    .default(false)
    .describe('Averages the responses in the three anatomical planes.'),
  response: z
    .enum(['modulus', 'real', 'imaginary'])
    .default('modulus')
    .describe('Which part of the complex response is kept.'),
  cutoffSigmas,
  plane,
  boundary,
})

type Params = z.output<typeof params>

function radiusVoxels({ sigmaMm, gamma, cutoffSigmas }: Params, spacingMm: number): number {
  return Math.round((cutoffSigmas * sigmaMm) / Math.min(1, gamma) / spacingMm)
}

/** The response in the x-y plane, pooled over some angles. */
function respond(
  input: FilterInput,
  settings: Params,
  anglesDegrees: readonly number[],
): Float64Array {
  const { sigmaMm, wavelengthMm, gamma, response, pooling } = settings
  const [dx, dy] = input.image.grid.spacingMm
  const radii = [radiusVoxels(settings, dx), radiusVoxels(settings, dy)] as const
  const kernels = anglesDegrees.map((degrees) => {
    const cos = Math.cos((degrees * Math.PI) / 180)
    const sin = Math.sin((degrees * Math.PI) / 180)
    const part = (wave: (phase: number) => number): Float64Array =>
      sampledPlane(radii, (x, y) => {
        const along = x * dx * cos + y * dy * sin
        const across = x * dx * sin - y * dy * cos
        return (
          Math.exp(-(along ** 2 + (gamma * across) ** 2) / (2 * sigmaMm ** 2)) *
          wave((2 * Math.PI * along) / wavelengthMm)
        )
      })
    return { re: part(Math.cos), im: part(Math.sin) }
  })
  const pooled = new Float64Array(voxelCount(input.box))
  convolveSlices(
    input,
    kernels,
    radii,
    settings.boundary,
    (kernel, { re, im }, from, to, length) => {
      const part = response === 'real' ? re : im
      for (const end = to + length; to < end; to++, from++) {
        const value = response === 'modulus' ? Math.sqrt(re[from] ** 2 + im[from] ** 2) : part[from]
        if (pooling === 'average') pooled[to] += value / kernels.length
        else if (kernel === 0 || value > pooled[to]) pooled[to] = value
      }
    },
  )
  return pooled
}

function* inEachPlane(
  input: FilterInput,
  settings: Params,
  angles: readonly number[],
): Generator<Float64Array> {
  for (const plane of planes) {
    // The planes' responses are pooled, so they cannot share the `reuse` array.
    yield* inFrame(
      { ...input, reuse: undefined },
      anatomicalFrame(input.image.grid, plane),
      (turned) => [respond(turned, settings, angles)],
    )
  }
}

export const gabor = filter({
  id: 'gabor',
  version: 1,
  titles: [
    [/^gabor-s([\d.]+)-l([\d.]+)-g([\d.]+)-a([\d.]+)/, 'Gabor σ $1 mm λ $2 mm γ $3 at $4°'],
    [/^gabor-s([\d.]+)-l([\d.]+)-g([\d.]+)/, 'Gabor σ $1 mm λ $2 mm γ $3'],
  ],
  doc: 'The 2D Gabor filter, as IBSI defines it. It finds stripes of one width and direction.',
  params,
  names: ({
    sigmaMm,
    wavelengthMm,
    gamma,
    anglesDegrees,
    rotationInvariant,
    pooling,
    orthogonalPlanes,
    response,
  }) =>
    (rotationInvariant ? [pooling] : anglesDegrees.map((degrees) => `a${spelt(degrees)}`)).map(
      (angle) =>
        `gabor-s${spelt(sigmaMm)}-l${spelt(wavelengthMm)}-g${spelt(gamma)}-${angle}` +
        `${response === 'modulus' ? '' : `-${response}`}${orthogonalPlanes ? '-3D' : ''}`,
    ),
  reach: (settings, spacingMm) =>
    vec3((axis) =>
      axis < 2 || settings.orthogonalPlanes ? radiusVoxels(settings, spacingMm[axis]) : 0,
    ),
  *apply(input, settings) {
    const { anglesDegrees, rotationInvariant, orthogonalPlanes } = settings
    for (const angles of rotationInvariant
      ? [anglesDegrees]
      : anglesDegrees.map((angle) => [angle])) {
      yield orthogonalPlanes
        ? pool(inEachPlane(input, settings, angles), 'average')
        : respond(input, settings, angles)
    }
  },
})
