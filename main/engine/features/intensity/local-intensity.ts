import * as z from 'zod'
import { Arena } from '../../filters/linear/arena'
import { padBox } from '../../image/block'
import type { Box } from '../../image/box'
import { type Vec3, vec3, voxelCount } from '../../image/volume'
import { family, type Feature, featureChoice, once } from '../family'
import { type Block, forEachRun } from '../region'
import type { Sample } from '../sample'

/** The radius of a sphere of 1 cm³. */
const radiusMm = 10 * Math.cbrt(3 / (4 * Math.PI))

interface Peaks {
  readonly local: number
  readonly global: number
}

/**
 * Writes running sums along each row of a box: of the known values, and of their number. Returns
 * whether every value is known.
 */
function sumRows(
  { box: held, voxels }: Block,
  { start, size }: Box,
  sums: Float64Array,
  counts: Float64Array,
): boolean {
  const x0 = start[0] - held.start[0]
  const y0 = start[1] - held.start[1]
  const z0 = start[2] - held.start[2]
  const width = held.size[0]
  const height = held.size[1]
  let known = 0
  for (let z = z0, at = 0; z < z0 + size[2]; z++) {
    for (let y = y0; y < y0 + size[1]; y++) {
      const rowHeld = y >= 0 && y < height && z >= 0 && z < held.size[2]
      const row = width * (y + height * z)
      let sum = 0
      let count = 0
      for (let x = x0; x < x0 + size[0]; x++, at++) {
        sums[at] = sum
        counts[at] = count
        if (!rowHeld || x < 0 || x >= width || !Number.isFinite(voxels[row + x])) continue
        sum += voxels[row + x]
        count++
      }
      known += count
    }
  }
  return known === sums.length
}

/** For each row of the sphere, the offsets from its centre of the two running sums that bound it. */
function sphereRows([sx, sy, sz]: Vec3, reach: Vec3, size: Vec3): number[] {
  const bounds: number[] = []
  for (let dz = -reach[2]; dz <= reach[2]; dz++) {
    for (let dy = -reach[1]; dy <= reach[1]; dy++) {
      const rest = radiusMm ** 2 - (dy * sy) ** 2 - (dz * sz) ** 2
      if (rest < 0) continue
      const half = Math.min(Math.floor(Math.sqrt(rest) / sx), reach[0])
      const row = size[0] * (dy + size[1] * dz)
      bounds.push(row - half, row + half + 1)
    }
  }
  return bounds
}

/** A sphere's sum is a convolution of the running sums, with weights of -1 and 1. */
function peaksOf(sample: Sample): Peaks {
  const { region, surroundings } = sample
  const { values, max } = sample.distribution()
  const { spacingMm } = region.grid
  const reach = vec3((axis) =>
    Math.min(Math.floor(radiusMm / spacingMm[axis]), surroundings.box.size[axis] - 1),
  )
  const box = padBox(region.box, [reach[0] + 1, reach[1], reach[2]])
  const bounds = sphereRows(spacingMm, reach, box.size)
  const [arena, taps, sums, counts, totals, numbers] = Arena.lease([
    4 * bounds.length,
    voxelCount(box),
    voxelCount(box),
    box.size[0],
    box.size[0],
  ])
  const offsets = new Int32Array(taps.buffer, taps.byteOffset, 2 * taps.length)
  bounds.forEach((offset, n) => {
    taps.fill(n % 2 ? 1 : -1, 4 * n, 4 * n + 2)
    offsets[8 * n + 4] = 8 * offset
  })
  const isWhole = sumRows(surroundings, box, sums, counts)
  const sumSpheres = (from: Float64Array, centre: number, length: number, to: Float64Array): void =>
    arena.loops.convolveRow(
      from.byteOffset + 8 * centre,
      to.byteOffset,
      length,
      taps.byteOffset,
      bounds.length,
    )
  // Where no value is missing, every sphere holds the same number.
  if (isWhole) numbers.fill(bounds.reduce((sum, offset, n) => sum + (n % 2 ? offset : -offset), 0))
  const peaks = { local: -Infinity, global: -Infinity }
  forEachRun(region, box, (centre, at, length) => {
    sumSpheres(sums, centre, length, totals)
    if (!isWhole) sumSpheres(counts, centre, length, numbers)
    for (let x = 0; x < length; x++) {
      const mean = totals[x] / numbers[x]
      if (mean > peaks.global) peaks.global = mean
      if (values[at + x] === max && mean > peaks.local) peaks.local = mean
    }
  })
  arena.release()
  return peaks
}

const features: Feature<Peaks>[] = [
  {
    id: 'peak_loc',
    name: 'Local intensity peak',
    ibsi: 'VJGA',
    doc: 'The mean in the sphere around the brightest voxel. If several voxels are brightest, the highest such mean.',
    compute: ({ local }) => local,
  },
  {
    id: 'peak_glob',
    name: 'Global intensity peak',
    ibsi: '0F91',
    doc: 'The highest mean in a sphere around any voxel of the region.',
    compute: ({ global }) => global,
  },
]

export const localIntensity = family({
  id: 'localIntensity',
  version: 1,
  title: 'Local intensity',
  shortTitle: '',
  tag: 'loc',
  doc: 'The mean of the image within a sphere of 1 cm³, which may reach beyond the region.',
  params: z.strictObject({ features: featureChoice(features) }),
  features,
  marginMm: radiusMm,
  variants: () => once(peaksOf),
})
