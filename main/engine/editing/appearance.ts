import type { Label, Voxels } from '../image/volume'
import { sortedSample, typicalRange } from '../intensity/levels'

/** The values shown as the two ends of a scale. */
export type Range = readonly [low: number, high: number]

/** The range of all but the most extreme values; never empty, even for a flat image. */
export function usualRange(voxels: Voxels): Range {
  const [low, high] = typicalRange(voxels)
  return high > low ? [low, high] : [low || 0, (low || 0) + 1]
}

/**
 * A scan's default display window. It extends above the usual range, because a lesion is often the
 * brightest tissue.
 */
export function usualWindow([low, high]: Range): Range {
  return [low, low + 1.15 * (high - low)]
}

/**
 * A histogram of sampled voxels. Values up to `low` are background and are skipped. The last bin
 * also counts the values above `high`.
 */
export function histogramOf(voxels: Voxels, [low, high]: Range, bins: number): number[] {
  const counts = new Array<number>(bins).fill(0)
  for (const value of sortedSample(voxels)) {
    if (value > low) counts[Math.min(bins - 1, Math.floor((bins * (value - low)) / (high - low)))]++
  }
  return counts
}

// The Okabe-Ito palette, which is safe for colour-blind readers. The order gives BraTS labels 1, 2
// and 4 their usual colours.
const palette = ['#d55e00', '#009e73', '#56b4e9', '#f0e442', '#cc79a7', '#e69f00', '#0072b2']

export function colourOf({ value, colour }: Pick<Label, 'value' | 'colour'>): string {
  return colour ?? palette[(value - 1) % palette.length]
}

export function channelsOf(colour: string): number[] {
  return [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16))
}
