import type { Vec3 } from '../../image/volume'
import type { Convention } from '../convention'
import type { Patch } from './patch'

/** Steps whose counts go into one matrix, each with a weight. */
export interface Steps {
  readonly steps: readonly Vec3[]
  readonly weights: readonly number[]
}

/** A marginal distribution of a matrix, read from the kernel's results. */
class Marginal {
  constructor(
    private readonly results: Float64Array,
    private readonly at: number,
  ) {}

  get mean(): number {
    return this.results[this.at]
  }
  get variance(): number {
    return this.results[this.at + 1]
  }
  get entropy(): number {
    return this.results[this.at + 2]
  }
  get thirdMoment(): number {
    return this.results[this.at + 3]
  }
  get fourthMoment(): number {
    return this.results[this.at + 4]
  }
  /** Σ p². */
  get uniformity(): number {
    return this.results[this.at + 5]
  }
}

/** The sums of the last co-occurrence matrix, in the order of wasm/kernels/texture/cooccurrence-summary.ts. */
export class Cooccurrences {
  readonly row: Marginal
  readonly column: Marginal
  /** Of i + j. */
  readonly sum: Marginal
  /** Of |i - j|. */
  readonly difference: Marginal
  /** Whether the whole region has one grey level. */
  flatRegion = false

  constructor(private readonly results: Float64Array) {
    this.row = new Marginal(results, 0)
    this.column = new Marginal(results, 6)
    this.sum = new Marginal(results, 12)
    this.difference = new Marginal(results, 18)
  }

  get entropy(): number {
    return this.results[24]
  }
  get energy(): number {
    return this.results[25]
  }
  get maximum(): number {
    return this.results[26]
  }
  get inverseDifference(): number {
    return this.results[27]
  }
  get normalisedInverseDifference(): number {
    return this.results[28]
  }
  get inverseDifferenceMoment(): number {
    return this.results[29]
  }
  get normalisedInverseDifferenceMoment(): number {
    return this.results[30]
  }
  get inverseVariance(): number {
    return this.results[31]
  }
  get maximalCorrelation(): number {
    return this.results[32]
  }
}

/** The sums of the last matrix of level against size, in the order of wasm/kernels/texture/size-summary.ts. */
export class Sizes {
  readonly level: Marginal
  readonly size: Marginal
  /** The number of runs, zones or voxels in the matrix. */
  total = 0
  voxelCount = 0

  constructor(private readonly results: Float64Array) {
    this.level = new Marginal(results, 0)
    this.size = new Marginal(results, 6)
  }

  get entropy(): number {
    return this.results[12]
  }
  get energy(): number {
    return this.results[13]
  }

  /** The mean of i^a j^b, where a is 2 × `level` and b is 2 × `size`. */
  emphasis(level: -1 | 0 | 1, size: -1 | 0 | 1): number {
    if (level === 0) return this.results[size < 0 ? 16 : 17]
    return this.results[(size === 0 ? 14 : size < 0 ? 18 : 20) + (level < 0 ? 0 : 1)]
  }
}

/** In a smaller patch, such as a map's window, counting directions together saves nothing. */
const minJointVoxels = 500

/** Lets the kernel count the pairs of several of these steps in one pass. */
export function expectPairs(patch: Patch, steps: readonly Vec3[]): void {
  if (patch.voxelCount >= minJointVoxels) patch.kernel.expectPairs(patch.setNeighbours(steps))
}

/**
 * The matrix of the pairs that lie these steps apart; null where there is no such pair. The maximal
 * correlation is costly, and is found only where `mccAs` names a convention.
 */
export function cooccurrences(
  patch: Patch,
  { steps, weights }: Steps,
  symmetric: boolean,
  mccAs?: Convention,
): Cooccurrences | null {
  const { kernel } = patch
  kernel.beginMatrix(Math.min(patch.greyLevels ** 2, 2 * patch.voxelCount * steps.length))
  for (let n = 0; n < steps.length; n++) {
    if (weights[n] > 0) kernel.addPairs(patch.offsetOf(steps[n]), weights[n], symmetric)
  }
  // PyRadiomics' guard against dividing by zero shows in the sixth digit where levels are rare.
  const guard = mccAs === 'pyradiomics' ? Number.EPSILON : 0
  const total = kernel.summariseCooccurrences(mccAs !== undefined, symmetric, guard)
  return total > 0 ? new Cooccurrences(patch.results) : null
}

/** The matrix that `fill` adds to, which has at most `maxCells` cells; null where it stays empty. */
export function sizes(patch: Patch, maxCells: number, fill: () => void): Sizes | null {
  patch.kernel.beginMatrix(maxCells)
  fill()
  const matrix = new Sizes(patch.results)
  matrix.total = patch.kernel.summariseSizes()
  matrix.voxelCount = patch.voxelCount
  return matrix.total > 0 ? matrix : null
}
