import { type Vec3, voxelVolumeMm3 } from '../../image/volume'
import type { Convention } from '../family'
import { paint, type Region } from '../region'
import { facetsOf } from './cube-cases'

/** What marching cubes finds, kept as counts by case. No triangle is ever stored. */
export interface Surface {
  /** Four numbers a case: how many cubes have it, and the sums of their x, y and z. */
  readonly cases: Float64Array
  /** The mesh's vertices in raster order, x, y and z, in half voxels from one voxel before the region's box. */
  readonly vertices: Uint16Array
}

export function surfaceOf(region: Region): Surface {
  const { start, size } = region.box
  // Rows are read four voxels at a time.
  const padded: Vec3 = [(size[0] + 5) & ~3, size[1] + 2, size[2] + 2]
  const voxels = new Uint8Array(padded[0] * padded[1] * padded[2])
  paint(region, { start: [start[0] - 1, start[1] - 1, start[2] - 1], size: padded }, voxels)
  const words = new Int32Array(voxels.buffer)
  const row = padded[0] / 4
  const slice = row * padded[1]
  const cases = new Float64Array(4 * 256)
  const mostInRow = 9 * padded[0]
  // A smooth region has about six vertices for each run.
  let vertices = new Uint16Array(6 * region.runs.length + mostInRow)
  let end = 0
  for (let z = 0; z <= size[2]; z++) {
    for (let y = 0; y <= size[1]; y++) {
      if (end + mostInRow > vertices.length) vertices = doubled(vertices)
      let face = 0
      for (let word = 0, at = y * row + z * slice; word < row; word++, at++) {
        const faces =
          words[at] |
          (words[at + row] << 1) |
          (words[at + slice] << 2) |
          (words[at + row + slice] << 3)
        if (face === 0 ? faces === 0 : face === 15 && faces === 0x0f0f0f0f) continue
        for (let lane = 0, x = 4 * word - 1; lane < 32; lane += 8, x++) {
          const cubeCase = face | (((faces >> lane) & 15) << 4)
          face = cubeCase >> 4
          if (cubeCase === 0 || cubeCase === 255) continue
          cases[4 * cubeCase]++
          cases[4 * cubeCase + 1] += x
          cases[4 * cubeCase + 2] += y
          cases[4 * cubeCase + 3] += z
          // Each cube reports the three edges at its first corner.
          const crossed = cubeCase ^ -(cubeCase & 1)
          // It writes all three and keeps those that are crossed, since no branch on that can be predicted.
          put(vertices, end, 2 * x + 1, 2 * y, 2 * z)
          end += 3 * ((crossed >> 4) & 1)
          put(vertices, end, 2 * x, 2 * y + 1, 2 * z)
          end += 3 * ((crossed >> 1) & 1)
          put(vertices, end, 2 * x, 2 * y, 2 * z + 1)
          end += 3 * ((crossed >> 2) & 1)
        }
      }
    }
  }
  return { cases, vertices: vertices.subarray(0, end) }
}

function doubled(vertices: Uint16Array): Uint16Array<ArrayBuffer> {
  const longer = new Uint16Array(2 * vertices.length)
  longer.set(vertices)
  return longer
}

function put(vertices: Uint16Array, end: number, x: number, y: number, z: number): void {
  vertices[end] = x
  vertices[end + 1] = y
  vertices[end + 2] = z
}

export interface Solid {
  readonly volumeMm3: number
  readonly areaMm2: number
}

/** The volume is the sum of each triangle's tetrahedron with the origin. */
export function meshSolid({ cases }: Surface, { grid }: Region, convention: Convention): Solid {
  const [sx, sy, sz] = grid.spacingMm
  let volume = 0
  let area = 0
  for (let at = 0; at < cases.length; at += 4) {
    if (cases[at] === 0) continue
    const facets = facetsOf(at / 4, convention)
    for (let n = 0; n < facets.length; n += 4) {
      const [x, y, z] = [facets[n], facets[n + 1], facets[n + 2]]
      volume +=
        cases[at] * facets[n + 3] + x * cases[at + 1] + y * cases[at + 2] + z * cases[at + 3]
      area += cases[at] * Math.sqrt((x * sy * sz) ** 2 + (y * sx * sz) ** 2 + (z * sx * sy) ** 2)
    }
  }
  return { volumeMm3: (volume / 6) * voxelVolumeMm3(grid), areaMm2: area / 2 }
}
