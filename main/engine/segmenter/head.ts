import { centreOfMassMm } from '../brain/centre'
import type { Plane } from '../brain/midline'
import { symmetryPlane } from '../brain/symmetry'
import { boundingBox, type Box, boxGrid, crop } from '../image/box'
import { cornerIndices, indexMap, indexToWorld, worldToIndex } from '../image/geometry'
import { fillHoles } from '../image/morphology'
import { resampleNearest } from '../image/nearest'
import { canonicalGrid, orient } from '../image/orient'
import { resample } from '../image/resample'
import {
  type Grid,
  type Mask,
  type Vec3,
  vec3,
  type Volume,
  voxelCount,
  voxelVolumeMm3,
} from '../image/volume'
import { InputError } from '../input-error'
import { countInside } from '../regions/sets'
import { shrink, shrinkFactors } from '../registration/working-copy'
import { blockOffsets, forEachBlock } from './blocks'
import { intensityStep, normalise, noValue } from './normalise'
import { missingSequences, type PreparedExam } from './segmenter'

/** An exam as the segmenter sees it: upright, at 1 mm, cropped to the brain and normalised. */
export interface Head {
  /** Its size is even along each axis, and the brain does not touch its faces. */
  readonly grid: Grid
  readonly brain: Uint8Array
  readonly scans: Readonly<Record<string, Int8Array>>
  readonly midline: Plane
  readonly centreMm: Vec3
}

export interface LevelScan {
  readonly sequence: string
  /** Normalised intensities. A voxel with no value has 0, the level of normal tissue. */
  readonly values: Float32Array
  /** 1 where there is a value. */
  readonly covered: Uint8Array
}

/** A head, or a box of it, at one resolution. */
export interface Level extends Omit<Head, 'scans'> {
  readonly scans: readonly LevelScan[]
}

const marginMm = 4
const largestBrainMm = 300

/**
 * The background value of a stripped scan, taken from its corners. Rescaling may have moved it from
 * 0.
 */
function backgroundOf({ grid, voxels }: Volume): number {
  const corners = cornerIndices(grid).map(
    ([x, y, z]) => voxels[x + grid.size[0] * (y + grid.size[1] * z)],
  )
  return corners.find((value) => corners.filter((other) => other === value).length > 4) ?? NaN
}

/**
 * The voxels that a scan covers, cropped to their bounding box. Dark fluid inside the brain counts
 * as covered.
 */
function coverageOf(scan: Volume, sequence: string): Mask {
  const { voxels } = scan
  const background = backgroundOf(scan)
  const covered = new Uint8Array(voxels.length)
  for (let at = 0; at < voxels.length; at++) {
    if (voxels[at] !== background && Number.isFinite(voxels[at])) covered[at] = 1
  }
  const mask = { grid: scan.grid, voxels: covered }
  const box = boundingBox(mask)
  if (!box) throw new InputError(`The ${sequence} scan is blank, so it cannot be segmented.`)
  return fillHoles(crop(mask, box))
}

/**
 * Takes the brain from the smallest coverage that is still complete, since thick slices reach past
 * the brain's surface.
 */
function brainAmong(coverages: readonly Mask[]): Mask {
  const volumes = coverages.map((mask) => countInside(mask) * voxelVolumeMm3(mask.grid))
  const whole = volumes.filter((volume) => volume >= 0.85 * Math.max(...volumes))
  return coverages[volumes.indexOf(Math.min(...whole))]
}

/** A 1 mm grid around the brain. It shares its voxel centres with an output grid of 1 mm. */
function gridAround(brain: Mask, output: Grid): Grid {
  const box = boundingBox(brain)
  if (!box) throw new InputError('The brain mask is empty, so there is nothing to segment.')
  const lattice: Grid = { ...canonicalGrid(output), spacingMm: [1, 1, 1] }
  const tight = boxGrid(brain.grid, box)
  const corners = cornerIndices(tight).map((corner) =>
    worldToIndex(lattice, indexToWorld(tight, corner)),
  )
  const reach = marginMm + Math.floor(Math.max(...brain.grid.spacingMm) / 2 + 0.01)
  const along = (axis: number): number[] => corners.map((corner) => Math.round(corner[axis]))
  const start = vec3((axis) => Math.min(...along(axis)) - reach)
  const size = vec3(
    (axis) => 2 * Math.ceil((Math.max(...along(axis)) + reach + 1 - start[axis]) / 2),
  )
  if (Math.max(...size) > largestBrainMm) {
    throw new InputError(
      `The brain seems to span ${Math.max(...size)} mm, and the segmenter takes at most ${largestBrainMm} mm. ` +
        'The skull may not have been removed, or the voxel size in the header may be wrong.',
    )
  }
  return boxGrid(lattice, { start, size })
}

/** Upright, with voxels much smaller than 1 mm averaged together. */
function standardCopy(scan: Volume): Volume {
  const isFine = shrinkFactors(scan.grid, 0.8).some((factor) => factor > 1)
  return isFine ? shrink(orient(scan), 0.8) : orient(scan)
}

function valuesOn(grid: Grid, scan: Volume): Volume['voxels'] {
  const { origin, steps } = indexMap(grid, scan.grid)
  const isWhole = (value: number): boolean => Math.abs(value - Math.round(value)) < 1e-4
  const sharesCentres = [origin, ...steps].every((vector) => vector.every(isWhole))
  if (sharesCentres) return resampleNearest(scan, grid, 'nearest').voxels
  return resample(scan, grid, 'linear', 'nearest').voxels
}

function normalisedScan(sequence: string, scan: Volume, coverage: Mask, brain: Mask): Int8Array {
  const values = valuesOn(brain.grid, scan)
  const valid = resampleNearest(coverage, brain.grid).voxels
  for (let at = 0; at < valid.length; at++) {
    if (brain.voxels[at] === 0 || !Number.isFinite(values[at])) valid[at] = 0
  }
  if (countInside({ voxels: valid }) < 0.2 * countInside(brain)) {
    throw new InputError(
      `The ${sequence} scan covers less than a fifth of the brain. Check that the scans are of one head, and aligned.`,
    )
  }
  const normalised = normalise(values, valid, brain.grid.size)
  if (normalised) return normalised
  throw new InputError(
    `The ${sequence} scan is too small or too uniform to be a scan of a brain. Check that it is not a mask.`,
  )
}

export function prepareHead(exam: PreparedExam, sequences: readonly string[]): Head {
  const missing = missingSequences({ sequences }, Object.keys(exam.scans))
  if (missing.length > 0) {
    throw new InputError(
      `The segmenter needs ${sequences.join(' and ')}, and this exam has no ${missing.join(' and no ')}.`,
    )
  }
  const copies = sequences.map((sequence) => standardCopy(exam.scans[sequence]))
  const coverages = copies.map((scan, n) => coverageOf(scan, sequences[n]))
  const given = exam.brain ? orient(exam.brain) : brainAmong(coverages)
  const grid = gridAround(given, exam.grid)
  const brain = resampleNearest(given, grid)
  for (let at = 0; at < brain.voxels.length; at++) if (brain.voxels[at]) brain.voxels[at] = 1
  const scans = Object.fromEntries(
    sequences.map((sequence, n) => [
      sequence,
      normalisedScan(sequence, copies[n], coverages[n], brain),
    ]),
  )
  const coarse = halve({ grid, brain: brain.voxels, scans }, sequences.slice(-1))
  const coarseBrain = { grid: coarse.grid, voxels: coarse.brain }
  const lifted = { grid: coarse.grid, voxels: coarse.scans[0].values.map((value) => value + 5) }
  const midline = symmetryPlane(lifted, coarseBrain)
  const centreMm = centreOfMassMm(coarseBrain) ?? grid.originMm
  return { grid, brain: brain.voxels, scans, midline, centreMm }
}

function halve(
  head: Pick<Head, 'grid' | 'brain' | 'scans'>,
  sequences: readonly string[],
): Pick<Level, 'grid' | 'brain' | 'scans'> {
  const grid: Grid = {
    size: vec3((axis) => head.grid.size[axis] / 2),
    spacingMm: [2, 2, 2],
    originMm: indexToWorld(head.grid, [0.5, 0.5, 0.5]),
    direction: head.grid.direction,
  }
  const offsets = blockOffsets(head.grid)
  const brain = new Uint8Array(voxelCount(grid))
  forEachBlock(head.grid, (at, first) => {
    let count = 0
    for (let n = 0; n < 8; n++) count += head.brain[first + offsets[n]]
    brain[at] = Number(count >= 3)
  })
  const scans = sequences.map((sequence) => {
    const fine = head.scans[sequence]
    const [values, covered] = [new Float32Array(brain.length), new Uint8Array(brain.length)]
    forEachBlock(head.grid, (at, first) => {
      if (brain[at] === 0) return
      let sum = 0
      let count = 0
      for (let n = 0; n < 8; n++) {
        const value = fine[first + offsets[n]]
        if (value === noValue) continue
        sum += value
        count++
      }
      if (count === 0) return
      values[at] = (intensityStep * sum) / count
      covered[at] = 1
    })
    return { sequence, values, covered }
  })
  return { grid, brain, scans }
}

/** The whole head at 2 mm. */
export function coarseLevel(head: Head, sequences: readonly string[]): Level {
  return { ...head, ...halve(head, sequences) }
}

/** A box of the head at 1 mm. */
export function fineLevel(head: Head, sequences: readonly string[], box: Box): Level {
  const { grid, voxels: brain } = crop({ grid: head.grid, voxels: head.brain }, box)
  const scans = sequences.map((sequence) => {
    const stored = crop({ grid: head.grid, voxels: head.scans[sequence] }, box).voxels
    const [values, covered] = [new Float32Array(brain.length), new Uint8Array(brain.length)]
    for (let at = 0; at < stored.length; at++) {
      if (stored[at] === noValue) continue
      values[at] = intensityStep * stored[at]
      covered[at] = 1
    }
    return { sequence, values, covered }
  })
  return { ...head, grid, brain, scans }
}
