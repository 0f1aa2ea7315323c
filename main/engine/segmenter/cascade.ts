import { boundingBox, type Box, crop, growBox } from '../image/box'
import { type Grid, type Mask, vec3 } from '../image/volume'
import { blockOffsets, forEachBlock } from './blocks'
import type { Probabilities } from './features/context'
import { describePreviousStage, describeFine, describeScans } from './features/describe'
import type { FeatureTable } from './features/feature-table'
import { type Level } from './head'
import { Maps } from './maps'
import { predict } from './network'
import type { Ensemble, Region } from './segmenter'

/** Bounds the memory that features take. */
const maxPointsAtOnce = 350_000

/**
 * The brain's voxels that pass a test. It takes every `stride`-th voxel along each axis, and skips
 * the grid's faces.
 */
export function pointsWhere(
  { grid, brain }: Pick<Level, 'grid' | 'brain'>,
  passes: (at: number) => boolean,
  stride = 1,
): Int32Array {
  const [width, height, depth] = grid.size
  const points: number[] = []
  for (let z = 1; z < depth - 1; z += stride) {
    for (let y = 1; y < height - 1; y += stride) {
      const row = width * (y + height * z)
      for (let at = row + 1; at < row + width - 1; at += stride) {
        if (brain[at] !== 0 && passes(at)) points.push(at)
      }
    }
  }
  return Int32Array.from(points)
}

/** The voxels in or near a likely lesion. */
export function candidates(level: Level, [whole]: Probabilities, least: number): Int32Array {
  return Maps.use(level.grid.size, (maps) => {
    const near = maps.filter('blur', maps.load(whole), [1, 2])
    return pointsWhere(level, (at) => near[at] > least || whole[at] > 2 * least)
  })
}

/** For each region, its probability at each voxel of a feature table. */
function predictRegions(
  ensemble: Ensemble,
  table: FeatureTable,
  regions: readonly Region[],
): Float32Array[] {
  const byClass = predict(ensemble, table, regions[0].holds.length)
  return regions.map(({ holds }) => {
    const sums = new Float32Array(table.points.length)
    byClass.forEach((own, index) => {
      if (holds[index]) for (let n = 0; n < sums.length; n++) sums[n] += own[n]
    })
    return sums
  })
}

function scatter(map: Float32Array, points: Int32Array, values: Float32Array): Float32Array {
  for (let n = 0; n < points.length; n++) map[points[n]] = values[n]
  return map
}

/** Interpolates between the voxels of a sparse lattice, in place. */
function fillLattice({ grid, brain }: Level, points: Int32Array, sparse: Probabilities): void {
  Maps.use(grid.size, (maps) => {
    const [known, sums] = [maps.take().fill(0), maps.take()]
    for (const at of points) known[at] = 1
    maps.filter('blur', known, [1], known)
    for (const map of sparse) {
      maps.filter('blur', maps.load(map, sums), [1], sums)
      for (let at = 0; at < map.length; at++) {
        if (brain[at] !== 0 && known[at] > 0) map[at] = sums[at] / known[at]
      }
    }
  })
}

/**
 * Runs the two 2 mm stages on a head, one at a time. The first classifies every second voxel of the
 * brain along each axis. The second classifies every voxel near what the first found.
 */
export class Cascade {
  private stagesRun = 0
  private described: FeatureTable | null = null
  private points: Int32Array = new Int32Array()
  /** For each region, its latest probability at each of the points. */
  private latest: Float32Array[] = []

  constructor(
    readonly level: Level,
    private readonly regions: readonly Region[],
  ) {}

  /**
   * The input features of the next stage, and the previous stage's probabilities at the same
   * voxels.
   */
  next(): { table: FeatureTable; latest: readonly Float32Array[] } {
    const { level } = this
    if (!this.described && this.stagesRun > 0) {
      const probabilities = this.probabilities()
      const table = describeScans(level, candidates(level, probabilities, 0.08))
      describePreviousStage(table, level, this.regions, probabilities)
      this.latest = probabilities.map((map) => table.read(map))
      this.described = table
    }
    this.described ??= describeScans(
      level,
      pointsWhere(level, () => true, 2),
    )
    return { table: this.described, latest: this.latest }
  }

  advance(ensemble: Ensemble): void {
    const { table } = this.next()
    this.latest = predictRegions(ensemble, table, this.regions)
    this.points = table.points
    this.described = null
    this.stagesRun++
  }

  /** The probabilities from the latest stage that has run. */
  probabilities(): Probabilities {
    const { level, points } = this
    const maps = this.latest.map((own) =>
      scatter(new Float32Array(level.brain.length), points, own),
    )
    if (this.stagesRun === 1) fillLattice(level, points, maps)
    return maps
  }
}

/** The voxels that the 1 mm stage classifies. */
export function fineCandidates(level: Level, probabilities: Probabilities): Int32Array {
  return candidates(level, probabilities, 0.06)
}

/** The last stage, on a box of the head at 1 mm. */
export function refine(
  ensemble: Ensemble,
  level: Level,
  regions: readonly Region[],
  rough: Probabilities,
): Probabilities {
  const points = fineCandidates(level, rough)
  const maps = regions.map(() => new Float32Array(level.brain.length))
  for (let first = 0; first < points.length; first += maxPointsAtOnce) {
    const some = points.subarray(first, first + maxPointsAtOnce)
    const table = describeFine(level, regions, rough, some)
    predictRegions(ensemble, table, regions).forEach((own, r) => scatter(maps[r], some, own))
  }
  return maps
}

/** The box of the 1 mm grid that holds a 2 mm mask, with a margin. Null for an empty mask. */
export function fineBoxAround(coarse: Mask): Box | null {
  const tight = boundingBox(coarse)
  if (!tight) return null
  return doubled(growBox(tight, [3, 3, 3], coarse.grid))
}

/** A box of the 2 mm grid, on the 1 mm grid. */
export function doubled({ start, size }: Box): Box {
  return { start: vec3((axis) => 2 * start[axis]), size: vec3((axis) => 2 * size[axis]) }
}

/** Probabilities at 2 mm, interpolated on a box of the 1 mm grid. */
export function enlarge(
  coarse: Grid,
  probabilities: Probabilities,
  { start, size }: Box,
): Probabilities {
  const half = { start: vec3((axis) => start[axis] / 2), size: vec3((axis) => size[axis] / 2) }
  const offsets = blockOffsets({ size })
  return Maps.use(size, (maps) => {
    const map = maps.take()
    return probabilities.map((voxels) => {
      const part = crop({ grid: coarse, voxels }, half).voxels
      map.fill(0)
      forEachBlock({ size }, (at, first) => {
        if (part[at] > 0) for (let n = 0; n < 8; n++) map[first + offsets[n]] = part[at]
      })
      // Doubling each voxel and then blurring is linear interpolation.
      return maps.filter('blur', map, [1], map).slice()
    })
  })
}
