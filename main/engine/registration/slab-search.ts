// Finds where a scan of part of the head lies in another scan. Moves run from the slab to the other scan.
import { indexToWorld } from '../image/geometry'
import { type Grid, type Vec3, vec3, type Volume } from '../image/volume'
import { type Blocks, localCorrelation } from './local-correlation'
import { climb, highest } from './search'
import {
  about,
  distanceMm,
  gridCentreMm,
  type Linear,
  linearPart,
  reachMm,
  rotation,
  translation,
} from './transform'
import { shrink } from './working-copy'

export interface Placement {
  readonly move: Linear
  /** False if the scans may fit about as well in another place. */
  readonly isCertain: boolean
}

/** A move, and its local correlation. */
interface Pose {
  readonly move: Linear
  readonly value: number
}

/** One resolution of the search. */
interface Level extends Blocks {
  readonly voxelMm: number
  readonly firstStepMm: number
  readonly lastStepMm: number
}

const coarse: Level = { voxelMm: 6, sideMm: 20, count: 60, firstStepMm: 8, lastStepMm: 4 }
const medium: Level = { voxelMm: 4, sideMm: 14, count: 150, firstStepMm: 4, lastStepMm: 2 }
const fine: Level = { voxelMm: 2, sideMm: 9, count: 600, firstStepMm: 4, lastStepMm: 0.5 }
const finest: Level = { voxelMm: 2, sideMm: 6, count: 2000, firstStepMm: 2, lastStepMm: 0.5 }

/** Turns are searched in the millimetres by which they move a point this far out. */
const radiusMm = 50

/** Poses that are nearer to each other than this count as one. */
const samePoseMm = 7

/** Two measures of a fit agree if their best poses are nearer to each other than this. */
const agreementMm = 3

/** The best pose must score this much more than any other, and than chance, which scores 0. */
const minLead = 0.05

/** In a noisy slab, the detail gains about half of this by chance at a pose a few millimetres away. */
const minDetailLead = 0.015

/** Scores a move at one level, and climbs from a move to the nearest peak. */
function searcher(
  slab: Volume,
  head: Volume,
  level: Level,
): Record<'score' | 'refine', (move: Linear) => Pose> {
  const measure = localCorrelation(shrink(slab, level.voxelMm), shrink(head, level.voxelMm), level)
  const centreMm = gridCentreMm(slab.grid)
  const refine = (start: Linear): Pose => {
    const moveAt = (at: readonly number[]): Linear => {
      const turn = rotation(vec3((axis) => at[3 + axis] / radiusMm))
      const shiftMm = vec3((axis) => at[axis])
      return linearPart([about('rigid', turn, centreMm, shiftMm), start])
    }
    const objective = (at: readonly number[]): number => measure(moveAt(at))
    const { at, value } = climb(objective, [0, 0, 0, 0, 0, 0], level.firstStepMm, level.lastStepMm)
    return { move: moveAt(at), value }
  }
  return { score: (move) => ({ move, value: measure(move) }), refine }
}

/** The points of a lattice that fills a grid, about `apartMm` apart. */
function placesIn(grid: Grid, apartMm: number): Vec3[] {
  const [xs, ys, zs] = grid.size.map((length, axis) => {
    const count = Math.ceil((length * grid.spacingMm[axis]) / apartMm)
    return Array.from({ length: count }, (_, n) => ((n + 0.5) * length) / count - 0.5)
  })
  return zs.flatMap((z) => ys.flatMap((y) => xs.map((x) => indexToWorld(grid, [x, y, z]))))
}

/** At most `count` poses that differ from each other, the best first. */
function bestDistinct(poses: readonly Pose[], count: number, centreMm: Vec3): Pose[] {
  const kept: Pose[] = []
  for (const pose of poses.toSorted((a, b) => b.value - a.value)) {
    if (kept.length === count) break
    if (kept.every(({ move }) => distanceMm(move, pose.move, centreMm) > samePoseMm))
      kept.push(pose)
  }
  return kept
}

/**
 * The distinct poses at which a slab fits best, the best first. The slab is tried all over the head,
 * and fewer poses are refined at each finer level. The `likely` moves join them, however they score.
 */
function bestPoses(slab: Volume, head: Volume, likely: readonly Linear[]): Pose[] {
  const centreMm = gridCentreMm(slab.grid)
  const best = (poses: readonly Pose[], count: number): Linear[] =>
    bestDistinct(poses, count, centreMm).map(({ move }) => move)
  const [first, second, third] = [coarse, medium, fine].map((level) => searcher(slab, head, level))
  const everywhere = placesIn(head.grid, 16).map((placeMm) =>
    first.score(translation(vec3((axis) => placeMm[axis] - centreMm[axis]))),
  )
  const rough = best(everywhere, 64).map(first.refine)
  const nearer = [...best(rough, 16), ...likely].map(second.refine)
  const peaks = [...best(nearer, 4), ...likely].map(third.refine)
  return bestDistinct(peaks, peaks.length, centreMm)
}

/**
 * Where a slab lies, to within a few millimetres. It is certain only if no other pose fits nearly as
 * well. Of poses that the images cannot tell apart, the one nearest to the headers is taken.
 */
export function searchSlab(slab: Volume, head: Volume, guess: Linear): Placement {
  const poses = bestPoses(slab, head, [translation([0, 0, 0]), guess])
  const [best, ...others] = poses.map(({ value }) => value)
  const tied = poses
    .filter(({ value }) => best - value < minLead / 2)
    .map(({ move }) => ({ move, value: -reachMm(move, gridCentreMm(slab.grid)) }))
  return { move: highest(tied).move, isCertain: best - Math.max(0, ...others) >= minLead }
}

/**
 * Returns a fit, unless the finest detail of the slab clearly fits better at a pose near it or near
 * the place that was `found`. It then returns that pose.
 */
export function checkDetail(slab: Volume, head: Volume, fit: Linear, found: Linear): Linear {
  const { score, refine } = searcher(slab, head, finest)
  const best = highest([found, fit].map(refine))
  const isNear = distanceMm(fit, best.move, gridCentreMm(slab.grid)) < agreementMm
  return isNear || best.value - score(fit).value < minDetailLead ? fit : best.move
}
