/** A closed polygon within a slice, in pixel indices. */
export type Polygon = readonly (readonly [number, number])[]

/** Contours are saved to as few as two decimals of a millimetre, and pixels can be 0.2 mm. */
const roundingPixels = 0.05
const onEdgePixels = 1e-4

/**
 * Many programs trace a mask through the centres of its outermost pixels, and intend those pixels
 * to be inside.
 */
export function snappedToCentres(polygon: Polygon): Polygon {
  const isOnCentres = polygon.flat().every((at) => Math.abs(at - Math.round(at)) <= roundingPixels)
  return isOnCentres ? polygon.map(([u, v]) => [Math.round(u), Math.round(v)]) : polygon
}

function edgesOf(polygon: Polygon): (readonly [Polygon[0], Polygon[0]])[] {
  return polygon.map((point, index) => [point, polygon[(index + 1) % polygon.length]])
}

function areaOf(polygon: Polygon): number {
  return Math.abs(edgesOf(polygon).reduce((sum, [a, b]) => sum + a[0] * b[1] - a[1] * b[0], 0)) / 2
}

function liesAlong(polygon: Polygon, other: Polygon): boolean {
  const edges = edgesOf(other)
  return polygon.every(([u, v]) =>
    edges.some(([a, b]) => {
      const [du, dv] = [b[0] - a[0], b[1] - a[1]]
      const along = ((u - a[0]) * du + (v - a[1]) * dv) / (du * du + dv * dv) || 0
      const t = Math.min(Math.max(along, 0), 1)
      return Math.hypot(a[0] + t * du - u, a[1] + t * dv - v) <= roundingPixels
    }),
  )
}

/**
 * Sorts polygons largest first, and drops duplicates, whatever their starting point or direction.
 */
function withoutRepeats(polygons: readonly Polygon[]): Polygon[] {
  const sized = polygons
    .map((polygon) => ({ polygon, area: areaOf(polygon) }))
    .sort((a, b) => b.area - a.area)
  const isRepeat = ({ polygon, area }: (typeof sized)[number], index: number): boolean => {
    for (let at = index - 1; at >= 0 && sized[at].area <= 1.05 * area; at--)
      if (liesAlong(polygon, sized[at].polygon) && liesAlong(sized[at].polygon, polygon))
        return true
    return false
  }
  return sized.filter((one, index) => !isRepeat(one, index)).map(({ polygon }) => polygon)
}

/** The pixels whose centres are inside a polygon by the even-odd rule, and those whose centres are on it. */
function pixelsOf(polygon: Polygon, width: number): { inside: number[]; onEdge: Set<number> } {
  const crossingsByRow = new Map<number, number[]>()
  const onEdge = new Set<number>()
  const addEdge = (row: number, from: number, to: number): void => {
    for (let u = Math.ceil(from - onEdgePixels); u <= to + onEdgePixels; u++)
      onEdge.add(row * width + u)
  }
  for (const [a, b] of edgesOf(polygon)) {
    const [low, high] = [Math.min(a[1], b[1]), Math.max(a[1], b[1])]
    for (let row = Math.ceil(low - onEdgePixels); row <= high + onEdgePixels; row++) {
      const crossing = a[0] + ((row - a[1]) * (b[0] - a[0])) / (b[1] - a[1])
      if (high - low <= onEdgePixels) addEdge(row, Math.min(a[0], b[0]), Math.max(a[0], b[0]))
      else addEdge(row, crossing, crossing)
      if (row < low || row >= high) continue
      const crossings = crossingsByRow.get(row) ?? []
      if (crossings.push(crossing) === 1) crossingsByRow.set(row, crossings)
    }
  }
  const inside: number[] = []
  for (const [row, crossings] of crossingsByRow) {
    crossings.sort((a, b) => a - b)
    for (let i = 0; i < crossings.length; i += 2)
      for (
        let at = row * width + Math.ceil(crossings[i]);
        at < row * width + crossings[i + 1];
        at++
      )
        if (!onEdge.has(at)) inside.push(at)
  }
  return { inside, onEdge }
}

/**
 * The pixels of one structure in one plane. A contour wholly within the structure is a hole. Contours
 * that merely overlap are united, unless the file asks for their exclusive or.
 */
export function fillContours(
  polygons: readonly Polygon[],
  [width, height]: readonly [number, number],
  isExclusive: boolean,
): Uint8Array {
  const pixels = new Uint8Array(width * height)
  for (const polygon of withoutRepeats(polygons)) {
    const { inside, onEdge } = pixelsOf(polygon, width)
    const isHole = [...inside, ...onEdge].every((at) => pixels[at] === 1)
    for (const at of inside) pixels[at] = isExclusive || isHole ? 1 - pixels[at] : 1
    for (const at of onEdge) pixels[at] = 1
  }
  return pixels
}
