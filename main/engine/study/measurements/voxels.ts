import * as z from 'zod'
import type { FeatureSettings } from '../../features/settings'
import { applyFilter, responseNames } from '../../filters/apply'
import { boundingBox, crop } from '../../image/box'
import { orient } from '../../image/orient'
import type { Mask, Volume } from '../../image/volume'
import { InputError } from '../../input-error'
import type { Choice } from '../../table'
import { goldenSample } from '../../statistics/golden-sample'
import { measurement, wholeView } from '../measurement'

export function filtersOf({ images }: FeatureSettings): Choice[] {
  return images.map(({ filter }) => filter ?? { use: 'original' })
}

/** The offsets of `count` voxels of a mask. */
function spreadVoxels({ voxels }: Mask, count: number): number[] {
  const inside: number[] = []
  for (let at = 0; at < voxels.length; at++) if (voxels[at]) inside.push(at)
  return goldenSample(inside, count)
}

/** For each response, its value at each sampled voxel; null for an empty mask. */
function sampleResponses(
  image: Volume,
  mask: Mask,
  filters: readonly Choice[],
  count: number,
): number[][] | null {
  const box = boundingBox(mask)
  if (!box) return null
  const region = crop(mask, box)
  const offsets = spreadVoxels(region, count)
  const sampled = []
  for (const filter of filters) {
    for (const { voxels } of applyFilter(filter, { image, box, wanted: region.voxels })) {
      sampled.push(offsets.map((at) => voxels[at]))
    }
  }
  return sampled
}

export const voxels = measurement({
  id: 'voxels',
  version: 1,
  doc: "The filter responses at a sample of each region's voxels. Each voxel is a row, and a patient's rows vote. Only the filters of the features section are used.",
  reads: 'image',
  params: {
    count: z.int().min(1).max(10_000).default(200).describe('How many voxels of each region.'),
  },
  merge: () => null,
  quantities: (_, features) => {
    const { normalise, resample, resegment, images } = features
    if (normalise ?? resample ?? resegment ?? images.some(({ zScore }) => zScore)) {
      throw new InputError(
        'A voxels measurement reads the scan as preprocessing leaves it. Remove normalise, resample, resegment and zScore from its features, and use preprocessing.standardisation.',
      )
    }
    return filtersOf(features)
      .flatMap(responseNames)
      .map((name) => ({ name, image: name }))
  },
  views: (work) => [wholeView(work)],
  measure: (work, { count }) => {
    const filters = filtersOf(work.features)
    const width = filters.flatMap(responseNames).length
    // Canonical axes make the sample the same however the file was stored.
    const image = orient(work.scan)
    const byRegion = wholeView(work).masks.map((mask) =>
      sampleResponses(image, orient(mask), filters, count),
    )
    const rows = Array.from({ length: count }, (_, row) =>
      byRegion.map((sampled) =>
        Float64Array.from({ length: width }, (_, response) => sampled?.[response][row] ?? NaN),
      ),
    )
    return { rows }
  },
})
