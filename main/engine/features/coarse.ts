import type { Discretisation } from './discretisation'
import type { Sample } from './sample'

/** A region with fewer voxels than this has few grey levels at any bin width. */
const minVoxels = 10

/** Whether a bin width has squeezed many different values into one or two grey levels. */
export function isCoarse(sample: Sample, widths: readonly Discretisation[]): boolean {
  if (!widths.some((rule) => sample.greyLevels(rule).used <= 2)) return false
  const { values, min, max } = sample.distribution()
  return values.length >= minVoxels && values.some((value) => value > min && value < max)
}

export function coarseMessage(images: readonly string[]): string {
  return `The bin width leaves only one or two grey levels in the image${images.length > 1 ? 's' : ''} ${images.join(', ')}, so texture there means little. Use a narrower bin or a fixed number of bins.`
}
