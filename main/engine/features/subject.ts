import type { Volume } from '../image/volume'
import { InputError } from '../input-error'
import { type Region, tighten } from './region'
import { resegment } from './resegment'
import { type Sample, sampleOf } from './sample'
import { blockOf } from './scene'
import type { FeatureSettings } from './settings'

function counted(count: number): string {
  return `${count} voxel${count === 1 ? '' : 's'}`
}

function checkSize(region: Region, { smallestRegion }: FeatureSettings): void {
  if (!smallestRegion) return
  const dimensions = tighten(region).box.size.filter((length) => length > 1).length
  if (region.voxelCount >= smallestRegion.voxels && dimensions >= smallestRegion.dimensions) return
  throw new InputError(
    `The region has ${counted(region.voxelCount)} in ${dimensions} dimensions, and the settings ask for at least ${smallestRegion.voxels} in ${smallestRegion.dimensions}. Check the mask, or lower that limit.`,
  )
}

/**
 * A region on the prepared, unfiltered image, after re-segmentation; null where no voxel is left.
 * Every response is measured at these same voxels.
 */
export function subjectOf(
  outline: Region,
  image: Volume,
  settings: FeatureSettings,
  notes: string[],
): Sample | null {
  const { convention } = settings
  const block = blockOf(image)
  const known = sampleOf(outline, outline, block, convention)
  const missing = outline.voxelCount - (known?.region.voxelCount ?? 0)
  if (missing > 0) {
    notes.push(
      `Left out ${counted(missing)} of the region's ${outline.voxelCount}: the image has no value there (NaN or infinite).`,
    )
  }
  const resegmented =
    known && settings.resegment && resegment(known.region, block, settings.resegment)
  const kept = (resegmented ?? known)?.region
  if (!kept || kept.voxelCount === 0) return null
  checkSize(kept, settings)
  if (!resegmented) return known
  const tight = settings.resegment?.shape ? tighten(kept) : null
  const ranges = { resegmentation: resegmented.limits }
  return sampleOf(tight ?? outline, tight ?? kept, { ...block, ranges }, convention)
}
