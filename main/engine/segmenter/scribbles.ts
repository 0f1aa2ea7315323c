import { type Box, boxGrid } from '../image/box'
import { indexToWorld, worldToIndex } from '../image/geometry'
import { resampleNearest } from '../image/nearest'
import { type Grid, type Vec3, type Volume, voxelCount } from '../image/volume'
import { doubled, enlarge, pointsWhere } from './cascade'
import { boxAroundStroke, strokeView } from './corrector'
import { logit, type Probabilities } from './features/context'
import { describeStroke } from './features/stroke'
import { blockOffsets, forEachBlock, type Head, type Level, prepareHead } from './head'
import { predict } from './network'
import { segmentHead } from './segment'
import { type Ensemble, type PreparedExam, regionsOf, type Segmenter } from './segmenter'

export interface Stroke {
  /** A label's value, or 0 for "not tumour". */
  readonly label: number
  /** Indices into the mask's voxels. */
  readonly voxels: ArrayLike<number>
}

/** All that strokes need to know of an exam. It is plain data. */
export interface Correction extends Pick<Segmenter, 'labels' | 'corrector'> {
  readonly brain: Volume<Uint8Array>
  readonly coarse: Level
  /** At 2 mm. */
  readonly probabilities: Probabilities
  /** For each region, what the last stage added to its logit at 1 mm: the fine lie of its edges. */
  readonly details: readonly Volume<Float32Array>[]
}

export function correctionOf(segmenter: Segmenter, head: Head): Correction {
  const { coarse, rough, box, probabilities } = segmentHead(segmenter, head)
  const details = enlarge(coarse.grid, rough, box).map((before, r) => ({
    grid: boxGrid(head.grid, box),
    voxels: probabilities[r].map((after, at) => after && logit(after) - logit(before[at])),
  }))
  const { labels, corrector } = segmenter
  const brain = { grid: head.grid, voxels: head.brain }
  return { labels, corrector, brain, coarse, probabilities: rough, details }
}

export function startCorrection(segmenter: Segmenter, exam: PreparedExam): Correction {
  return correctionOf(segmenter, prepareHead(exam, segmenter.sequences))
}

/** The voxels of a grid that a stroke on another grid passes through. */
function drawnOn(grid: Grid, from: Grid, voxels: readonly number[]): Uint8Array {
  const drawn = new Uint8Array(voxelCount(grid))
  const [width, height] = from.size
  for (const at of voxels) {
    const index: Vec3 = [
      at % width,
      Math.floor(at / width) % height,
      Math.floor(at / width / height),
    ]
    const [x, y, z] = worldToIndex(grid, indexToWorld(from, index)).map(Math.round)
    if ([x, y, z].every((place, axis) => place >= 0 && place < grid.size[axis])) {
      drawn[x + grid.size[0] * (y + grid.size[1] * z)] = 1
    }
  }
  return drawn
}

/** 1 at each voxel of the doubled box that follows a stroke into region `r`, or out of it. */
function followers(
  correction: Correction,
  corrector: Ensemble,
  r: number,
  box: Box,
  inside: Volume<Uint8Array>,
  drawn: Uint8Array,
  adds: boolean,
): Uint8Array {
  const offsets = blockOffsets(inside.grid)
  const counts = new Uint8Array(voxelCount(box))
  forEachBlock(inside.grid, (at, first) => {
    for (let n = 0; n < 8; n++) counts[at] += inside.voxels[first + offsets[n]]
  })
  // A block that is only partly on the stroke's side still has voxels to decide.
  const coarseInside = counts.map((count) => Number(count >= (adds ? 6 : 3)))
  const view = strokeView(
    correction.coarse,
    box,
    correction.probabilities[r],
    coarseInside,
    drawn,
    adds,
  )
  const points = pointsWhere(view.level, (at) => view.agrees[at] === 0)
  const [, follows] = predict(corrector, describeStroke(view, points), 2)
  const chances = Float32Array.from(view.agrees, (value) => value * 0.6)
  points.forEach((at, n) => (chances[at] = follows[n]))
  const [fine] = enlarge(view.level.grid, [chances], { start: [0, 0, 0], size: inside.grid.size })
  const detail = resampleNearest(correction.details[r], inside.grid).voxels
  const brain = resampleNearest(correction.brain, inside.grid).voxels
  const trust = (adds ? 1 : -1) * 0.5
  const result = new Uint8Array(fine.length)
  for (let at = 0; at < result.length; at++) {
    if (fine[at] < 0.1 || (adds && brain[at] === 0)) continue
    result[at] = Number(logit(fine[at]) + trust * detail[at] > 0)
  }
  return result
}

/** For each region, 1 at each label value that it holds. A label that is unknown is only in the whole. */
function membersByValue({ labels }: Correction): Uint8Array[] {
  return regionsOf(labels).map(({ holds }, r) => {
    const members = new Uint8Array(256).fill(Number(r === 0), 1)
    labels.forEach(({ value }, n) => (members[value] = holds[n + 1]))
    return members
  })
}

function spread(correction: Correction, mask: Volume<Uint8Array>, { label, voxels }: Stroke): void {
  const members = membersByValue(correction)
  const { grid: coarseGrid } = correction.coarse
  const stroke = Array.from(voxels)
  const box = boxAroundStroke({ grid: coarseGrid, voxels: drawnOn(coarseGrid, mask.grid, stroke) })
  const { corrector } = correction
  if (!box || !corrector) return
  const before = resampleNearest(mask, boxGrid(correction.brain.grid, doubled(box)))
  // Bit r says whether a voxel is in region r.
  const bitsOf = Uint16Array.from({ length: 256 }, (_, value) =>
    members.reduce((bits, own, r) => bits | (own[value] << r), 0),
  )
  const flips = new Uint16Array(before.voxels.length)
  members.slice(0, label === 0 ? 1 : undefined).forEach((own, r) => {
    const wrong = stroke.filter((at) => own[mask.voxels[at]] !== own[label])
    const drawn = drawnOn(coarseGrid, mask.grid, wrong)
    // A stroke that only grazes another label is not about that label.
    if (wrong.length < (r === 0 ? 0.05 : 0.25) * stroke.length || !drawn.includes(1)) return
    const inside = { grid: before.grid, voxels: before.voxels.map((value) => own[value]) }
    const follows = followers(correction, corrector, r, box, inside, drawn, own[label] === 1)
    for (let at = 0; at < flips.length; at++) {
      if (follows[at] && inside.voxels[at] !== own[label]) flips[at] |= 1 << r
    }
  })
  // A voxel takes the label that is in just the regions that it should be, or else the stroke's.
  const values = [label, ...correction.labels.map(({ value }) => value)]
  const changes = flips.map((flip, at) => {
    const bits = flip && bitsOf[before.voxels[at]] ^ flip
    if (flip === 0 || (label !== 0 && (bits & 1) === 0)) return 0
    return 1 + (values.find((value) => bitsOf[value] === bits) ?? label)
  })
  const placed = resampleNearest({ grid: before.grid, voxels: changes }, mask.grid).voxels
  for (let at = 0; at < placed.length; at++) if (placed[at]) mask.voxels[at] = placed[at] - 1
}

/**
 * Spreads the last stroke through the mask in 3D, and leaves the rest as it is, hand edits too. The
 * voxels under every stroke keep the label that they were given.
 */
export function correctMask(
  correction: Correction,
  mask: Volume<Uint8Array>,
  strokes: readonly Stroke[],
): Volume<Uint8Array> {
  const corrected = { grid: mask.grid, voxels: mask.voxels.slice() }
  for (const stroke of strokes.slice(-1)) spread(correction, corrected, stroke)
  for (const { label, voxels } of strokes) {
    for (let n = 0; n < voxels.length; n++) corrected.voxels[voxels[n]] = label
  }
  return corrected
}
