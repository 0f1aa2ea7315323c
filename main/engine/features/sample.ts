import { type Box, wholeBox } from '../image/box'
import type { Convention } from './convention'
import { type Discretisation, discretise, type GreyLevels } from './discretisation'
import { Distribution } from './intensity/distribution'
import { type Block, narrow, type Region, valuesIn } from './region'

/** What a family measures: one image within one region, or within a window of that region. */
export interface Sample {
  /** The region as drawn, before re-segmentation. */
  readonly outline: Region
  /** The voxels whose values count. It shares the outline's box. */
  readonly region: Region
  /** The part of that box that is measured. */
  readonly window: Box
  /** The image around the region. */
  readonly surroundings: Block
  distribution(): Distribution
  /** The grey levels of the whole region, even if only a window is measured. */
  greyLevels(rule: Discretisation): GreyLevels
  histogram(rule: Discretisation): Uint32Array
}

/**
 * Reusable arrays for the samples of one region. Only one sample is in use at a time. Allocating
 * arrays for each response would take longer than computing its features.
 */
export class SampleArrays {
  private values?: Float64Array
  private readonly levels = new Map<Discretisation, Uint16Array>()

  constructor(private readonly region: Region) {}

  readonly forValues = (): Float64Array =>
    (this.values ??= new Float64Array(this.region.voxelCount))

  forLevels(rule: Discretisation): Uint16Array {
    const list = this.levels.get(rule) ?? new Uint16Array(this.region.voxelCount)
    this.levels.set(rule, list)
    return list
  }
}

/** A sample of a whole region, without its non-finite voxels. Null if no voxel is left. */
export function sampleOf(
  outline: Region,
  region: Region,
  surroundings: Block,
  convention: Convention,
  arrays = new SampleArrays(region),
): Sample | null {
  if (region.voxelCount === 0) return null
  // The kernel caches by array identity, and this memory is reused for each response, so `subarray`
  // makes a new identity.
  const distribution = new Distribution(valuesIn(region, surroundings, arrays.forValues).subarray())
  const { values } = distribution
  if (!distribution.finite) {
    const known = narrow(region, values, -Number.MAX_VALUE, Number.MAX_VALUE)
    return sampleOf(outline, known, surroundings, convention)
  }
  const levels = new Map<Discretisation, GreyLevels>()
  const greyLevels = (rule: Discretisation): GreyLevels => {
    const found =
      levels.get(rule) ??
      discretise(region, distribution, rule, convention, surroundings, arrays.forLevels(rule))
    levels.set(rule, found)
    return found
  }
  return {
    outline,
    region,
    window: wholeBox(region.grid),
    surroundings,
    distribution: () => distribution,
    greyLevels,
    histogram: (rule) => greyLevels(rule).histogram,
  }
}
