import type { Polygon } from './fill-contours'

/** From each pixel corner, the corners that an edge leads to. Corner (x, y) is number `x + (width + 1) y`. */
type Edges = Map<number, number[]>

function addEdge(edges: Edges, from: number, to: number): void {
  edges.set(from, [...(edges.get(from) ?? []), to])
}

/** The sides of pixels that face the background, each running clockwise around its pixel. */
function borderEdges(pixels: Uint8Array, width: number): Edges {
  const edges: Edges = new Map()
  for (let at = pixels.indexOf(1); at >= 0; at = pixels.indexOf(1, at + 1)) {
    const x = at % width
    const top = at + Math.floor(at / width)
    const bottom = top + width + 1
    if (!pixels[at - width]) addEdge(edges, top, top + 1)
    if (x === width - 1 || !pixels[at + 1]) addEdge(edges, top + 1, bottom + 1)
    if (!pixels[at + width]) addEdge(edges, bottom + 1, bottom)
    if (x === 0 || !pixels[at - 1]) addEdge(edges, bottom, top)
  }
  return edges
}

/** Hierholzer's algorithm: every closed walk that uses up the edges, each from its first corner. */
function circuitsOf(edges: Edges): number[][] {
  const unused = new Map([...edges].map(([from, to]) => [from, [...to]]))
  return [...edges.keys()]
    .sort((a, b) => a - b)
    .flatMap((start) => {
      const circuit: number[] = []
      for (const path = [start]; path.length > 0;) {
        const next = unused.get(path[path.length - 1])?.pop()
        if (next === undefined) circuit.push(...path.splice(-1))
        else path.push(next)
      }
      return circuit.length > 1 ? [circuit.slice(0, -1)] : []
    })
}

/**
 * Outlines a slice of a mask along the edges of its pixels, so that every rule for filling gives
 * the same pixels back. A hole is joined to the outline around it by a channel of no width: this
 * "keyhole" is the form that DICOM describes (PS3.3 C.8.8.6.3).
 */
export function traceOutlines(pixels: Uint8Array, width: number): Polygon[] {
  const stride = width + 1
  const edges = borderEdges(pixels, width)
  for (const [topLeft] of circuitsOf(edges)) {
    const isHole = pixels[topLeft - Math.floor(topLeft / stride)] === 0
    if (!isHole) continue
    let above = topLeft - stride
    while (!edges.has(above)) above -= stride
    addEdge(edges, topLeft, above)
    addEdge(edges, above, topLeft)
  }
  return circuitsOf(edges).map((corners) =>
    corners
      .filter(
        (corner, at) =>
          corner - corners[(at || corners.length) - 1] !==
          corners[(at + 1) % corners.length] - corner,
      )
      .map((corner) => [(corner % stride) - 0.5, Math.floor(corner / stride) - 0.5]),
  )
}
