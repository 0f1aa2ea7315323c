import type { Volume } from '../image/volume'

/** A vector at each pixel of a slice. */
export interface Field {
  readonly u: Float64Array
  readonly v: Float64Array
}

/** Xu and Prince's μ: the more noise, the larger. At 0.25 or more, the iteration is unstable. */
const smoothness = 0.04

export function gradient(values: Float64Array, width: number): Field {
  const u = new Float64Array(values.length)
  const v = new Float64Array(values.length)
  for (let at = width; at < values.length - width; at++) {
    if (at % width === 0 || at % width === width - 1) continue
    u[at] = (values[at + 1] - values[at - 1]) / 2
    v[at] = (values[at + width] - values[at - width]) / 2
  }
  return { u, v }
}

/**
 * The pull towards edges, spread into the flat areas between them (Xu and Prince, IEEE Trans Image
 * Process 7(3), 1998): w solves μ∇²w = |∇f|² (w − ∇f), where f is the edge map. Pixels are square.
 */
export function gradientVectorFlow(edges: Volume<Float64Array>, iterations: number): Field {
  const [width, height] = edges.grid.size
  const pull = gradient(edges.voxels, width)
  const weights = pull.u.map((x, at) => x ** 2 + pull.v[at] ** 2)
  const spread = (source: Float64Array): Float64Array => {
    let [now, next] = [source.slice(), source.slice()]
    for (let n = 0; n < iterations; n++, [now, next] = [next, now]) {
      for (let y = 1; y < height - 1; y++) {
        for (let x = 1, at = y * width + 1; x < width - 1; x++, at++) {
          const laplacian =
            now[at - 1] + now[at + 1] + now[at - width] + now[at + width] - 4 * now[at]
          next[at] = now[at] + smoothness * laplacian - weights[at] * (now[at] - source[at])
        }
      }
    }
    return now
  }
  return { u: spread(pull.u), v: spread(pull.v) }
}
