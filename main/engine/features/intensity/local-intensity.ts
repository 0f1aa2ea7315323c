import * as z from 'zod'
import { vec3 } from '../../image/volume'
import { family, type Feature, featureChoice, once } from '../family'
import type { Block } from '../region'
import type { Sample } from '../sample'

/** The radius of a sphere of 1 cm³. */
const radiusMm = 10 * Math.cbrt(3 / (4 * Math.PI))

interface Peaks {
  readonly local: number
  readonly global: number
}

/** Running sums along each row, of the known values and of their number, side by side. */
function rowSums({ box, voxels }: Block): Float64Array {
  const [width] = box.size
  const sums = new Float64Array((2 * (width + 1) * voxels.length) / width)
  for (let row = 0, at = 0; row < voxels.length; row += width, at += 2) {
    for (let x = 0; x < width; x++, at += 2) {
      const known = Number.isFinite(voxels[row + x])
      sums[at + 2] = sums[at] + (known ? voxels[row + x] : 0)
      sums[at + 3] = sums[at + 1] + (known ? 1 : 0)
    }
  }
  return sums
}

/** The sphere as rows: their y and z, and their half-length along x, in voxels. */
function sphereRows([sx, sy, sz]: readonly number[]): [number, number, number][] {
  const rows: [number, number, number][] = []
  const [, ny, nz] = vec3((axis) => Math.floor(radiusMm / [sx, sy, sz][axis]))
  for (let dz = -nz; dz <= nz; dz++) {
    for (let dy = -ny; dy <= ny; dy++) {
      const rest = radiusMm ** 2 - (dy * sy) ** 2 - (dz * sz) ** 2
      if (rest >= 0) rows.push([dy, dz, Math.floor(Math.sqrt(rest) / sx)])
    }
  }
  return rows
}

function peaksOf(sample: Sample): Peaks {
  const { region, surroundings } = sample
  const { values, max } = sample.distribution()
  const [width, height, depth] = surroundings.box.size
  const shift = vec3((axis) => region.box.start[axis] - surroundings.box.start[axis])
  const sums = rowSums(surroundings)
  const rows = sphereRows(region.grid.spacingMm)
  const totals = new Float64Array(2 * width)
  let local = -Infinity
  let global = -Infinity
  for (let n = 0, at = 0; n < region.runs.length; n += 4) {
    const [first, y, z] = vec3((axis) => region.runs[n + axis] + shift[axis])
    const length = region.runs[n + 3]
    totals.fill(0, 0, 2 * length)
    for (const [dy, dz, half] of rows) {
      if (y + dy < 0 || y + dy >= height || z + dz < 0 || z + dz >= depth) continue
      const row = 2 * (width + 1) * (y + dy + height * (z + dz))
      for (let x = 0; x < length; x++) {
        const from = row + 2 * Math.max(first + x - half, 0)
        const to = row + 2 * Math.min(first + x + half + 1, width)
        totals[2 * x] += sums[to] - sums[from]
        totals[2 * x + 1] += sums[to + 1] - sums[from + 1]
      }
    }
    for (let x = 0; x < length; x++, at++) {
      const mean = totals[2 * x] / totals[2 * x + 1]
      global = Math.max(global, mean)
      if (values[at] === max) local = Math.max(local, mean)
    }
  }
  return { local, global }
}

const features: Feature<Peaks>[] = [
  {
    id: 'peak_loc',
    name: 'Local intensity peak',
    ibsi: 'VJGA',
    doc: "The sphere's mean at the region's brightest voxel; of several, the greatest.",
    compute: ({ local }) => local,
  },
  {
    id: 'peak_glob',
    name: 'Global intensity peak',
    ibsi: '0F91',
    doc: "The greatest of the sphere's means over all the region's voxels.",
    compute: ({ global }) => global,
  },
]

export const localIntensity = family({
  id: 'localIntensity',
  title: 'Local intensity',
  tag: 'loc',
  doc: 'The mean of the image within a sphere of 1 cm³, which may reach beyond the region.',
  params: z.strictObject({ features: featureChoice(features) }),
  features,
  marginMm: radiusMm,
  variants: () => once(peaksOf),
})
