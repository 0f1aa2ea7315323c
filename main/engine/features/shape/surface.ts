import { base64 } from '../../../../wasm/kernels/built/surface'
import { voxelVolumeMm3 } from '../../image/volume'
import { InputError } from '../../input-error'
import { memoryOf, unsigned } from '../../kernel'
import type { Convention } from '../convention'
import type { Region } from '../region'
import { facetsOf } from './cube-cases'

/** What wasm/kernels/surface.ts exports. */
type Kernel = Record<'cases', WebAssembly.Global> &
  Record<'paint' | 'march' | 'boundMm', (...args: number[]) => number>

/**
 * The mesh's vertices, grouped by plane along one axis. Positions are in half voxels, from one
 * voxel before the region's box, and 0 means no vertex. Only the first and last vertex of each line
 * can be on a convex hull.
 */
export interface Planes {
  /** The axis along which a plane's lines follow one another, and the axis along which they run. */
  readonly across: number
  readonly along: number
  readonly lines: number
  /** A line's first vertex is at `plane * planeStride + line * lineStride`, and its last comes next. */
  readonly ends: Uint16Array
  readonly planeStride: number
  readonly lineStride: number
  /** For each plane, a distance that no two of its vertices exceed. */
  readonly boundsMm: Float64Array
}

/** The result of marching cubes, as counts by cube case. No triangles are stored. */
export interface Surface {
  /** Four numbers a case: how many cubes have it, and the sums of their x, y and z. */
  readonly cases: Float64Array
  /** Across x, y and z. */
  readonly planes: readonly Planes[]
}

/** A position in half voxels must fit 16 bits. */
const longestVoxels = 32_000

const memoryFor = memoryOf<Kernel>(base64)
/** Room for the kernel's own tables, which come first. */
const tableBytes = 1 << 14
/** The loops read and write this far past an array. */
const spillBytes = 32

export function surfaceOf({ box: { size }, grid: { spacingMm }, runs }: Region): Surface {
  if (Math.max(...size) > longestVoxels) {
    throw new InputError(
      `The region spans ${size.join(' x ')} voxels, and shape is limited to ${longestVoxels} along an axis. Resample to a coarser spacing.`,
    )
  }
  const halves = size.map((length) => 2 * length + 2)
  const row = size[0] + 2
  const slice = row * (size[1] + 2)
  const sizes = [
    runs.byteLength,
    slice * (size[2] + 2),
    4 * halves[2] * halves[1],
    4 * halves[1] * halves[0],
  ].map((byteCount) => byteCount + spillBytes)
  const { kernel, integers } = memoryFor(sizes.reduce((a, b) => a + b, tableBytes))
  const { buffer } = integers(tableBytes / 4)
  const [runsAt, lattice, endsAlongX, endsAlongZ] = sizes.map(
    (byteCount) => integers(Math.ceil(byteCount / 4)).byteOffset,
  )
  new Int32Array(buffer, runsAt, runs.length).set(runs)
  kernel.paint(runsAt, runs.length / 4, lattice, row, slice)
  kernel.march(lattice, ...size, endsAlongX, endsAlongZ)
  const alongX = new Uint16Array(buffer, endsAlongX, 2 * halves[2] * halves[1]).slice()
  const alongZ = new Uint16Array(buffer, endsAlongZ, 2 * halves[1] * halves[0]).slice()
  const planes = [
    { across: 1, along: 2, ends: alongZ, planeStride: 2, lineStride: 2 * halves[0] },
    { across: 0, along: 2, ends: alongZ, planeStride: 2 * halves[0], lineStride: 2 },
    { across: 1, along: 0, ends: alongX, planeStride: 2 * halves[1], lineStride: 2 },
  ].map((layout, axis): Planes => {
    const { across, along, planeStride, lineStride } = layout
    const lines = halves[across]
    const boundsMm = new Float64Array(halves[axis])
    for (let plane = 0; plane < boundsMm.length; plane++) {
      const first = (along === 0 ? endsAlongX : endsAlongZ) + 2 * plane * planeStride
      boundsMm[plane] = kernel.boundMm(
        first,
        2 * lineStride,
        lines,
        spacingMm[across],
        spacingMm[along],
      )
    }
    return { across, along, ends: layout.ends, planeStride, lineStride, lines, boundsMm }
  })
  return { cases: new Float64Array(buffer, unsigned(kernel.cases), 4 * 256).slice(), planes }
}

export interface Solid {
  readonly volumeMm3: number
  readonly areaMm2: number
}

/** The volume is the sum of each triangle's tetrahedron with the origin. */
export function meshSolid({ cases }: Surface, { grid }: Region, convention: Convention): Solid {
  const { 0: sx, 1: sy, 2: sz } = grid.spacingMm
  let volume = 0
  let area = 0
  for (let at = 0; at < cases.length; at += 4) {
    if (cases[at] === 0) continue
    const facets = facetsOf(at / 4, convention)
    for (let n = 0; n < facets.length; n += 4) {
      const x = facets[n]
      const y = facets[n + 1]
      const z = facets[n + 2]
      volume +=
        cases[at] * facets[n + 3] + x * cases[at + 1] + y * cases[at + 2] + z * cases[at + 3]
      area += cases[at] * Math.sqrt((x * sy * sz) ** 2 + (y * sx * sz) ** 2 + (z * sx * sy) ** 2)
    }
  }
  return { volumeMm3: (volume / 6) * voxelVolumeMm3(grid), areaMm2: area / 2 }
}
