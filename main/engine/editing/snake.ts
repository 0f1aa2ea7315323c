import { padBox } from '../image/block'
import { boxGrid } from '../image/box'
import { indexToWorld, worldToIndex } from '../image/geometry'
import type { Grid, Vec3, Volume } from '../image/volume'
import { edgesNear } from './edges'
import { type Field, gradientVectorFlow } from './gradient-vector-flow'
import { resampleAndBlur } from './grow'
import { boxAround } from './slices'

type Point = readonly [x: number, y: number]

/** The snake works on square pixels of this size, so its settings mean the same on every scan. */
const pixelMm = 1
const marginMm = 15
const blurMm = 0.9
const flowIterations = 120
const steps = 80
const stepsBetweenRespacing = 5

/** Kass, Witkin and Terzopoulos's α and β. An explicit step is stable while 4α + 16β < 2. */
const tension = 0.1
const rigidity = 0.08
const stepPixels = 0.3

function gridAround(slice: Grid, outlineMm: readonly Vec3[]): Grid {
  const { size, spacingMm, ...place } = boxGrid(slice, boxAround(slice, outlineMm, 0))
  const count = (axis: number): number => Math.ceil((size[axis] * spacingMm[axis]) / pixelMm)
  const tight: Grid = {
    ...place,
    size: [count(0), count(1), 1],
    spacingMm: [pixelMm, pixelMm, spacingMm[2]],
  }
  const margin = marginMm / pixelMm
  return boxGrid(tight, padBox({ start: [0, 0, 0], size: tight.size }, [margin, margin, 0]))
}

/** Resamples a closed curve to points about one pixel apart. */
function respaced(points: readonly Point[]): Point[] {
  const next = (n: number): Point => points[(n + 1) % points.length]
  const lengths = points.map(([x, y], n) => Math.hypot(next(n)[0] - x, next(n)[1] - y))
  const total = lengths.reduce((sum, length) => sum + length, 0)
  const count = Math.max(8, Math.round(total))
  let [side, passed] = [0, 0]
  return Array.from({ length: count }, (_, n) => {
    const at = (n * total) / count
    while (side + 1 < points.length && passed + lengths[side] < at) passed += lengths[side++]
    const t = (at - passed) / (lengths[side] || 1)
    const [[x0, y0], [x1, y1]] = [points[side], next(side)]
    return [x0 + t * (x1 - x0), y0 + t * (y1 - y0)]
  })
}

/** The flow is normalised, so that a far edge moves the snake as fast as a near edge. */
function pullAt({ u, v }: Field, { size: [width, height] }: Grid, [x, y]: Point): Point {
  if (!(x >= 0 && y >= 0 && x < width - 1 && y < height - 1)) return [0, 0]
  const [s, t, at] = [x % 1, y % 1, Math.floor(x) + width * Math.floor(y)]
  const [a, b] = [u, v].map(
    (part) =>
      (1 - t) * ((1 - s) * part[at] + s * part[at + 1]) +
      t * ((1 - s) * part[at + width] + s * part[at + width + 1]),
  )
  const strength = Math.hypot(a, b) + 1e-9
  return [a / strength, b / strength]
}

/**
 * The component of a force that is normal to the curve. The tangential component would only bunch
 * the points together.
 */
function across([u, v]: Point, [dx, dy]: Point): Point {
  const share = (v * dx - u * dy) / (dx ** 2 + dy ** 2 || 1)
  return [-dy * share, dx * share]
}

/**
 * Fits a rough closed outline to the nearby edges of a slice, with a gradient vector flow snake.
 */
export function snake(image: Volume, slice: Grid, outlineMm: readonly Vec3[]): Vec3[] {
  const grid = gridAround(slice, outlineMm)
  const flow = gradientVectorFlow(
    edgesNear(resampleAndBlur(image, grid, blurMm), outlineMm),
    flowIterations,
  )
  let points = outlineMm.map((pointMm): Point => {
    const [x, y] = worldToIndex(grid, pointMm)
    return [x, y]
  })
  for (let step = 0; step < steps; step++) {
    if (step % stepsBetweenRespacing === 0) points = respaced(points)
    points = points.map((point, n, all) => {
      const [before, after] = [all[(n + all.length - 1) % all.length], all[(n + 1) % all.length]]
      const pull = across(pullAt(flow, grid, point), [after[0] - before[0], after[1] - before[1]])
      const moved = (axis: number): number => {
        const [a, b, c, d, e] = [-2, -1, 0, 1, 2].map(
          (shift) => all[(n + shift + all.length) % all.length][axis],
        )
        const internal = tension * (b - 2 * c + d) - rigidity * (a - 4 * b + 6 * c - 4 * d + e)
        return c + internal + stepPixels * pull[axis]
      }
      return [moved(0), moved(1)]
    })
  }
  return points.map(([x, y]) => indexToWorld(grid, [x, y, 0]))
}
