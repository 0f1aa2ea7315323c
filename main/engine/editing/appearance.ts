import type { Label, Voxels } from '../image/volume'
import { typicalRange } from '../intensity/levels'

/** The values shown as the two ends of a scale. */
export type Range = readonly [low: number, high: number]

/** The range of all but the most extreme values; never empty, even for a flat image. */
export function usualRange(voxels: Voxels): Range {
  const [low, high] = typicalRange(voxels)
  return high > low ? [low, high] : [low || 0, (low || 0) + 1]
}

/** The first window for a scan. It has headroom, since a lesion is often the brightest thing there. */
export function usualWindow([low, high]: Range): Range {
  return [low, low + 1.15 * (high - low)]
}

// Okabe and Ito's colours, which colour-blind readers can tell apart. BraTS's 1, 2 and 4 get their own.
const palette = ['#d55e00', '#009e73', '#56b4e9', '#f0e442', '#cc79a7', '#e69f00', '#0072b2']

export function colourOf({ value, colour }: Pick<Label, 'value' | 'colour'>): string {
  return colour ?? palette[(value - 1) % palette.length]
}

export function channelsOf(colour: string): number[] {
  return [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16))
}
