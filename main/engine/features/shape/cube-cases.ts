import { cross, dot } from '../../image/geometry'
import { type Vec3, vec3 } from '../../image/volume'
import type { Convention } from '../convention'
import { mean, minus } from './vectors'

// A cube joins eight voxel centres. Its case has bit dy + 2 dz + 4 dx set where that corner is inside.
function cornerAt(bit: number): Vec3 {
  return [bit >> 2, bit & 1, (bit >> 1) & 1]
}

/** Lorensen and Cline's corners and edges, in their order. */
const classicCorners = [0, 4, 5, 1, 2, 6, 7, 3]
// prettier-ignore
const classicEdges = [
  [0, 1], [1, 2], [2, 3], [3, 0], [4, 5], [5, 6], [6, 7], [7, 4], [0, 4], [1, 5], [2, 6], [3, 7],
]

/** The usual marching-cubes triangles, an edge to a digit, for the cases whose last corner is outside. */
const classicCases = `
  - 083 190 183198 12a 08312a 92a029 2832a8a98 b23 b2008b 190b23 b2119b98b 3a1ba3 a1008a8ba
  9033b9ba9 98aba8 478 043473 190478 194147173 12a478 34730412a 92a902478 2a9297273479 478b23
  b47b24204 190478b23 47b94bb29192 3a1ba3478 ba114b10447b 4789033b9ba9 47b4b99ba 954 954083 054015
  854835315 12a954 08312a954 2a5542240 2a5325354834 954b23 b2008b954 054015b23 215258b28548
  3a1ba3954 549a1008a8ba 54050ba5bb03 548a58ba8 789579 309539357 780017715 157173 78957912a
  12a309395357 0288258572a5 2a5253357 579789b23 579972209b27 b23018178157 21b17b157 7895793a1ba3
  5705097b0a10ba0 ba003ba50078570 ba557b 65a 08365a 19065a 18319865a 165126 165126083 965906026
  598582526832 b2365a b2008b65a 190b2365a b2119b98b65a 63b653513 08b0b50515b6 63b036065059
  65969bb98 47865a 04347365a 19047865a 19414717365a 478165126 043473165126 478965906026
  739479329596269 b2347865a b47b2420465a 190b2347865a 47b94bb2919265a 47863b653513 51b5b610b47b04b
  47863b036065059 65969b4797b9 a4964a a4964a083 01aa60640 18316886461a 149124264 149124264083
  024426 832824426 b23a4964a b2008ba4964a b2301aa60640 64161a148b2118b 964369139b63
  18b081b61149641 63b036640 86468b 67a78a89a 67a0a709a073 67a1a7178018 67a1a7173 126168189678
  269129679309739 078706602 273267 b2367a78a89a 207b2709767a9a7 67a1a7178018b23 b2117ba61167
  896678169b63136 09167b 07870603bb60 67b`
  .trim()
  .split(/\s+/)

/** A symmetry of the cube: the corner that each classic corner maps to. */
interface Symmetry {
  readonly corners: readonly number[]
  readonly mirrored: boolean
  /** The midpoints of the classic edges. */
  readonly midpoints: readonly Vec3[]
}

function symmetryOf(corners: readonly number[], mirrored: boolean): Symmetry {
  const midpoints = classicEdges.map((ends) => mean(ends.map((end) => cornerAt(corners[end]))))
  return { corners, mirrored, midpoints }
}

/** All 48 symmetries of the cube, the identity first. */
function symmetries(): Symmetry[] {
  return Array.from({ length: 48 }, (_, n) => {
    const [flips, turns, swapped] = [n % 8, (n >> 3) % 3, n >= 24]
    const corners = classicCorners.map((bit) => {
      const [x, y, z] = vec3((axis) => cornerAt(bit)[(turns + (swapped ? 3 - axis : axis)) % 3])
      return (y + 2 * z + 4 * x) ^ flips
    })
    return symmetryOf(corners, (cornerAt(flips).reduce((a, b) => a + b) % 2 === 1) !== swapped)
  })
}

function classicIndex(cubeCase: number, corners: readonly number[]): number {
  return corners.reduce((index, bit, n) => index | (((cubeCase >> bit) & 1) << n), 0)
}

/** Appends a classic case's triangles, each counting for `1 / share`. */
function addFacets(
  facets: number[],
  index: number,
  { midpoints, mirrored }: Symmetry,
  share = 1,
): number[] {
  const edges = classicCases[index]
  const midpoint = (at: number): Vec3 => midpoints[parseInt(edges[at], 16)]
  for (let at = 0; at + 2 < edges.length; at += 3) {
    const a = midpoint(at)
    const b = minus(midpoint(at + 1), a)
    const c = minus(midpoint(at + 2), a)
    const normal = mirrored ? cross(b, c) : cross(c, b)
    facets.push(normal[0] / share, normal[1] / share, normal[2] / share, dot(normal, a) / share)
  }
  return facets
}

/** PyRadiomics turns the triangles over for the other 128 cases, which can leave holes in its mesh. */
function pyradiomicsFacets(cubeCase: number): number[] {
  const index = classicIndex(cubeCase, classicCorners)
  const mirrored = index > 127
  return addFacets([], mirrored ? 255 - index : index, symmetryOf(classicCorners, mirrored))
}

let allSymmetries: Symmetry[] | undefined

/**
 * The classic table splits a non-planar polygon along an arbitrary diagonal, so its mesh changes
 * when the image is flipped. Averaging over all symmetries of the cube removes that.
 */
function symmetricFacets(cubeCase: number): number[] {
  allSymmetries ??= symmetries()
  const listed = allSymmetries.filter(({ corners }) => classicIndex(cubeCase, corners) < 128)
  const facets: number[] = []
  for (const symmetry of listed)
    addFacets(facets, classicIndex(cubeCase, symmetry.corners), symmetry, listed.length)
  return facets
}

const built: Record<Convention, Float64Array[]> = { ibsi: [], pyradiomics: [] }

/**
 * Four numbers per triangle: its outward normal, with a length of twice its area, and normal ·
 * vertex.
 */
export function facetsOf(cubeCase: number, convention: Convention): Float64Array {
  const build = convention === 'ibsi' ? symmetricFacets : pyradiomicsFacets
  return (built[convention][cubeCase] ??= Float64Array.from(build(cubeCase)))
}
