import { indexOf } from '../../editing/slices'
import { type Box, boxGrid } from '../../image/box'
import { indexToWorld, worldToIndex } from '../../image/geometry'
import { forEachLabelled } from '../../image/labels'
import { resampleNearest } from '../../image/nearest'
import { type Grid, type Volume, voxelCount } from '../../image/volume'
import { blockOffsets, forEachBlock } from '../blocks'
import { doubled, enlarge } from '../cascade'
import { boxAroundStroke, chancesOf, strokeView } from './corrector'
import { marks } from '../features/stroke'
import { fineLevel, type Head, prepareHead } from '../head'
import { type StageOutput, runStages } from '../segment'
import { type Ensemble, type PreparedExam, regionsOf, type Segmenter } from '../segmenter'
import { changedAtEdge } from './stroke-edge'

export interface Stroke {
  /** A label's value, or 0 for "not tumour". */
  readonly label: number
  /** Indices into the mask's voxels. */
  readonly voxels: ArrayLike<number>
}

/**
 * Everything about an exam that is needed to apply strokes. It is plain data, so it can be cached.
 */
export interface Correction extends StageOutput, Pick<Segmenter, 'labels' | 'corrector'> {
  readonly head: Head
}

export function startCorrection(segmenter: Segmenter, exam: PreparedExam): Correction {
  const head = prepareHead(exam, segmenter.sequences)
  const { labels, corrector } = segmenter
  return { labels, corrector, head, ...runStages(segmenter, head) }
}

/** Marks the voxels of a grid that a stroke on another grid passes through, unless they have a mark. */
function drawnOn(
  grid: Grid,
  from: Grid,
  voxels: readonly number[],
  mark: number = marks.newest,
  drawn: Uint8Array = new Uint8Array(voxelCount(grid)),
): Uint8Array {
  for (const at of voxels) {
    const [x, y, z] = worldToIndex(grid, indexToWorld(from, indexOf(from, at))).map(Math.round)
    if ([x, y, z].every((place, axis) => place >= 0 && place < grid.size[axis])) {
      drawn[x + grid.size[0] * (y + grid.size[1] * z)] ||= mark
    }
  }
  return drawn
}

/**
 * Region `r`'s probability on a box of the head: the 1 mm stage's where it ran, and the 2 mm
 * stage's elsewhere.
 */
function fineProbability(
  { head, coarse, rough, fine }: Correction,
  r: number,
  box: Box,
): Float32Array {
  const [probability] = enlarge(coarse.grid, [rough[r]], box)
  const refined = { grid: fine.grid, voxels: fine.probabilities[r] }
  const { voxels } = resampleNearest(refined, boxGrid(head.grid, box))
  for (let at = 0; at < voxels.length; at++) if (voxels[at] > 0) probability[at] = voxels[at]
  return probability
}

/**
 * Finds the 1 mm voxels that a stroke moves into region `r`, or out of it. `drawn` marks all
 * strokes on the whole head at 2 mm, and `stroke` marks the newest on the box at 1 mm.
 */
function changedVoxels(
  correction: Correction,
  corrector: Ensemble,
  r: number,
  box: Box,
  inside: Volume<Uint8Array>,
  { drawn, stroke, adds }: { drawn: Uint8Array; stroke: Uint8Array; adds: boolean },
): Uint8Array {
  const { head, coarse, rough } = correction
  const offsets = blockOffsets(inside.grid)
  const counts = new Uint8Array(voxelCount(box))
  forEachBlock(inside.grid, (at, first) => {
    for (let n = 0; n < 8; n++) counts[at] += inside.voxels[first + offsets[n]]
  })
  const coarseInside = counts.map((count) => Number(count >= 4))
  const view = strokeView(coarse, box, rough[r], coarseInside, drawn, adds)
  const sequences = coarse.scans.map(({ sequence }) => sequence)
  return changedAtEdge(view, chancesOf(corrector, view), {
    level: fineLevel(head, sequences, doubled(box)),
    probability: fineProbability(correction, r, doubled(box)),
    agrees: adds ? inside.voxels : inside.voxels.map((value) => 1 - value),
    adds,
    drawn: stroke,
  })
}

/**
 * For each region, 1 at each label value that it holds. An unknown label belongs only to the whole
 * tumour.
 */
function membersByValue({ labels }: Correction): Uint8Array[] {
  return regionsOf(labels).map(({ holds }, r) => {
    const members = new Uint8Array(256).fill(Number(r === 0), 1)
    labels.forEach(({ value }, n) => (members[value] = holds[n + 1]))
    return members
  })
}

function spread(
  correction: Correction,
  mask: Volume<Uint8Array>,
  { label, voxels }: Stroke,
  earlier: readonly Stroke[],
): void {
  const members = membersByValue(correction)
  const { grid: coarseGrid } = correction.coarse
  const stroke = Array.from(voxels)
  const box = boxAroundStroke({ grid: coarseGrid, voxels: drawnOn(coarseGrid, mask.grid, stroke) })
  const { corrector } = correction
  if (!box || !corrector) return
  const before = resampleNearest(mask, boxGrid(correction.head.grid, doubled(box)))
  // Bit r says whether a voxel is in region r.
  const bitsOf = Uint16Array.from({ length: 256 }, (_, value) =>
    members.reduce((bits, own, r) => bits | (own[value] << r), 0),
  )
  const flips = new Uint16Array(before.voxels.length)
  members.slice(0, label === 0 ? 1 : undefined).forEach((own, r) => {
    const wrong = stroke.filter((at) => own[mask.voxels[at]] !== own[label])
    const drawn = drawnOn(coarseGrid, mask.grid, wrong)
    // Ignore a region if only a small part of the stroke disagrees with it.
    if (wrong.length < (r === 0 ? 0.05 : 0.25) * stroke.length || !drawn.includes(1)) return
    for (const other of earlier) {
      const mark = own[other.label] === own[label] ? marks.same : marks.opposite
      drawnOn(coarseGrid, mask.grid, Array.from(other.voxels), mark, drawn)
    }
    const inside = { grid: before.grid, voxels: before.voxels.map((value) => own[value]) }
    const follows = changedVoxels(correction, corrector, r, box, inside, {
      drawn,
      stroke: drawnOn(before.grid, mask.grid, wrong),
      adds: own[label] === 1,
    })
    for (let at = 0; at < flips.length; at++) {
      if (follows[at]) flips[at] |= 1 << r
    }
  })
  // Give each changed voxel the label that belongs to exactly its new regions. If there is none,
  // use the stroke's label.
  const values = [label, ...correction.labels.map(({ value }) => value)]
  const changes = flips.map((flip, at) => {
    const bits = flip && bitsOf[before.voxels[at]] ^ flip
    if (flip === 0 || (label !== 0 && (bits & 1) === 0)) return 0
    return 1 + (values.find((value) => bitsOf[value] === bits) ?? label)
  })
  const placed = resampleNearest({ grid: before.grid, voxels: changes }, mask.grid).voxels
  forEachLabelled(placed, (at, change) => (mask.voxels[at] = change - 1))
}

/**
 * Spreads the last stroke through the mask in 3D. The rest of the mask is unchanged, including
 * edits made by hand. The voxels under every stroke keep the label that they were given. A label
 * that the segmenter does not know counts as tumour, and spreads with its own value.
 */
export function correctMask(
  correction: Correction,
  mask: Volume<Uint8Array>,
  strokes: readonly Stroke[],
): Volume<Uint8Array> {
  const corrected = { grid: mask.grid, voxels: mask.voxels.slice() }
  for (const stroke of strokes.slice(-1))
    spread(correction, corrected, stroke, strokes.slice(0, -1))
  for (const { label, voxels } of strokes) {
    for (let n = 0; n < voxels.length; n++) corrected.voxels[voxels[n]] = label
  }
  return corrected
}
