import { type Vec3, vec3 } from '../../image/volume'
import type { Convention } from '../family'
import { cross, dot, mean, minus } from './vectors'

// A cube joins eight voxel centres. Its case has bit dy + 2 dz + 4 dx set where that corner is inside.
type Triangle = readonly [Vec3, Vec3, Vec3]

function cornerAt(bit: number): Vec3 {
  return [bit >> 2, bit & 1, (bit >> 1) & 1]
}

function bitAt([x, y, z]: Vec3): number {
  return y + 2 * z + 4 * x
}

/** Lorensen and Cline's corners and edges, in their order. */
const classicCorners = [0, 4, 5, 1, 2, 6, 7, 3]
// prettier-ignore
const classicEdges = [
  [0, 1], [1, 2], [2, 3], [3, 0], [4, 5], [5, 6], [6, 7], [7, 4], [0, 4], [1, 5], [2, 6], [3, 7],
]

/** The marching-cubes triangles of the first 128 cases as PyRadiomics has them, an edge to a digit. */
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

/** PyRadiomics turns these triangles over for the other 128 cases, which can leave holes. */
function classicTriangles(): Triangle[][] {
  const listed = classicCases.trim().split(/\s+/)
  const midpoints = classicEdges.map((ends) =>
    mean(ends.map((end) => cornerAt(classicCorners[end]))),
  )
  return Array.from({ length: 256 }, (_, cubeCase) => {
    const index = classicCorners.reduce((sum, bit, n) => sum | (((cubeCase >> bit) & 1) << n), 0)
    const turned = index > 127
    return (listed[turned ? 255 - index : index].match(/\w{3}/g) ?? []).map((edges): Triangle => {
      const [a, b, c] = [...edges].map((edge) => midpoints[parseInt(edge, 16)])
      return turned ? [a, b, c] : [a, c, b]
    })
  })
}

/** The corners of each face, anticlockwise from outside. */
function cubeFaces(): number[][] {
  return [0, 1, 2].flatMap((normal) =>
    [0, 1].map((side) => {
      const ring = [
        [0, 0],
        [1, 0],
        [1, 1],
        [0, 1],
      ].map(([u, v]) => bitAt(vec3((axis) => [side, u, v][(axis - normal + 3) % 3])))
      return side === 1 ? ring : ring.reverse()
    }),
  )
}

/** Where the surface crosses the cube's faces. Corners that meet only diagonally are kept apart. */
function loopsOf(cubeCase: number, faces: readonly number[][]): Vec3[][] {
  const inside = (corner: number): boolean => ((cubeCase >> corner) & 1) === 1
  const edge = (a: number, b: number): number => 8 * Math.min(a, b) + Math.max(a, b)
  const next = new Map<number, number>()
  for (const ring of faces) {
    ring.forEach((corner, n) => {
      if (inside(corner) || !inside(ring[(n + 1) % 4])) return
      let last = n + 1
      while (inside(ring[(last + 1) % 4])) last++
      next.set(edge(corner, ring[(n + 1) % 4]), edge(ring[last % 4], ring[(last + 1) % 4]))
    })
  }
  const loops: Vec3[][] = []
  for (const first of next.keys()) {
    const loop: Vec3[] = []
    for (let at = first, to = next.get(at); to !== undefined; at = to, to = next.get(at)) {
      loop.push(mean([cornerAt(at >> 3), cornerAt(at & 7)]))
      next.delete(at)
    }
    loops.push(loop)
  }
  return loops
}

/** Each loop is filled by a fan about its centre: a closed surface that favours no axis or sense. */
function symmetricTriangles(): Triangle[][] {
  const faces = cubeFaces()
  return Array.from({ length: 256 }, (_, cubeCase) =>
    loopsOf(cubeCase, faces).flatMap((loop) =>
      loop.map((point, n): Triangle => [mean(loop), point, loop[(n + 1) % loop.length]]),
    ),
  )
}

const built = new Map<Convention, Float64Array[]>()

/** For each case, four numbers a triangle: its outward normal, twice its area long, and normal · vertex. */
export function cubeCases(convention: Convention): Float64Array[] {
  const cases =
    built.get(convention) ??
    (convention === 'ibsi' ? symmetricTriangles() : classicTriangles()).map((triangles) =>
      Float64Array.from(triangles.flatMap(facet)),
    )
  built.set(convention, cases)
  return cases
}

function facet([a, b, c]: Triangle): number[] {
  const normal = cross(minus(b, a), minus(c, a))
  return [...normal, dot(normal, a)]
}
