import { wholeBox } from '../../image/box'
import { distanceTo } from '../../image/distance'
import { mean } from '../../statistics/descriptive'
import { enlarge, pointsWhere } from '../cascade'
import { logit } from '../features/context'
import { marked, marks, type StrokeView } from '../features/stroke'
import type { Level } from '../head'
import { Maps } from '../maps'

/**
 * What each clue adds to the log odds that a voxel follows a stroke along the mask's edge. They come
 * from a logistic regression on simulated strokes in the 20 gliomas of the shipped segmenters.
 */
const weights = {
  constant: 2.36,
  corrector: 0.18,
  segmenter: 0.3,
  nearEdge: 3.12,
  unlikeStroke: -1.08,
  detail: 0.72,
  edgeContrast: -0.38,
  logDistance: -0.7,
  // These three also count for a stroke that is far from the edge.
  touchUp: -0.62,
  nearOpposite: -1.5,
  nearSame: 1.15,
} as const

/** An earlier stroke's pull falls by a factor of e over this distance. */
const pullMm = 7

/**
 * A stroke counts as running along the edge if this share of the voxels around it already agree
 * with it.
 */
const shareAtEdge = 0.3

/**
 * A voxel is not changed if both its probability and its share of agreeing neighbours are at most
 * this.
 */
const minChance = 0.05

/** The factor on the odds that comes from where the strokes lie. It varies slowly, so 2 mm is fine enough. */
function placeOdds({ level: { grid }, drawn }: StrokeView, alongEdge: number): Float32Array {
  const [newestMm, sameMm, oppositeMm] = Object.values(marks).map((mark) =>
    drawn.includes(mark)
      ? distanceTo({ grid, voxels: drawn.map((own) => Number(own === mark)) }).voxels
      : null,
  )
  const odds = new Float32Array(drawn.length)
  for (let at = 0; at < odds.length; at++) {
    let sum = 0
    if (newestMm) sum += alongEdge * weights.logDistance * Math.log1p(newestMm[at])
    if (sameMm) sum += weights.nearSame * Math.exp(-sameMm[at] / pullMm)
    if (oppositeMm)
      sum += weights.touchUp + weights.nearOpposite * Math.exp(-oppositeMm[at] / pullMm)
    odds[at] = Math.exp(sum)
  }
  return odds
}

/** For each scan, how much brighter it is on the stroke's side of the mask's edge than on the other. */
function stepsAcrossEdge({ level, agrees }: StrokeView, nearby: Float32Array): number[] {
  const band = pointsWhere(level, (at) => nearby[at] > 0.05 && nearby[at] < 0.95)
  const [own, other] = [1, 0].map((side) => band.filter((at) => agrees[at] === side))
  if (own.length === 0 || other.length === 0) return level.scans.map(() => 0)
  return level.scans.map(({ values }) => meanAt(values, own) - meanAt(values, other))
}

function meanAt(map: Float32Array, points: Int32Array): number {
  return mean(new Float32Array(points.length).map((_, n) => map[points[n]]))
}

/** The sum of the scans, each times a factor. */
function mixScans({ scans }: Level, factors: readonly number[], to: Float32Array): Float32Array {
  to.fill(0)
  scans.forEach(({ values }, n) => {
    for (let at = 0; at < to.length; at++) to[at] += factors[n] * values[at]
  })
  return to
}

/**
 * Finds the 1 mm voxels that a stroke changes. `chances` are the corrector's probabilities at 2 mm,
 * and they decide a stroke that lies deep inside an error. A stroke along the mask's edge marks an
 * error thinner than 2 mm, so there the scans and the segmenter's 1 mm probabilities count more.
 */
export function changedAtEdge(
  coarse: StrokeView,
  chances: Float32Array,
  fine: StrokeView,
): Uint8Array {
  const { level, agrees, adds, probability } = fine
  const follows = new Uint8Array(agrees.length)
  const stroke = marked(fine.drawn, marks.newest)
  if (stroke.length === 0) return follows
  const [chance] = enlarge(coarse.level.grid, [chances], wholeBox(level.grid))
  Maps.use(level.grid.size, (maps) => {
    const nearby = maps.filter('blur', maps.load(agrees), [1, 2])
    const alongEdge = Math.min(1, meanAt(maps.filter('blur', nearby, [4]), stroke) / shareAtEdge)
    const [odds] = enlarge(coarse.level.grid, [placeOdds(coarse, alongEdge)], wholeBox(level.grid))

    // The mix of scans that best shows this edge, and is higher on the stroke's side of it.
    const steps = stepsAcrossEdge(fine, nearby)
    const contrast = Math.hypot(...steps) + 0.1
    const factors = steps.map((step) => step / contrast)
    const sharp = mixScans(level, factors, maps.take())
    const smooth = maps.filter('blur', sharp, [1])
    const underStroke = meanAt(smooth, stroke)

    for (let at = 0; at < follows.length; at++) {
      if (agrees[at] || (adds && !level.brain[at])) continue
      if (chance[at] <= minChance && nearby[at] <= minChance) continue
      const corrector = logit(chance[at])
      const atEdge =
        weights.constant +
        weights.corrector * corrector +
        weights.segmenter * (adds ? 1 : -1) * logit(probability[at]) +
        weights.nearEdge * nearby[at] +
        weights.unlikeStroke * Math.min(Math.max(underStroke - smooth[at], 0), 2) +
        weights.detail * Math.min(Math.max(sharp[at] - smooth[at], -1), 1) +
        weights.edgeContrast * contrast
      const logOdds = alongEdge * atEdge + (1 - alongEdge) * corrector + Math.log(odds[at])
      follows[at] = Number(logOdds > 0)
    }
  })
  return follows
}
