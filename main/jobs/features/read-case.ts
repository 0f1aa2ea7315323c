import { InputError } from '../../contract/errors'
import type { FeatureCase, FeatureParams } from '../../contract/jobs/features'
import type { Note } from '../../contract/messages'
import type { RegionInput } from '../../engine/features/extract'
import { placeMask } from '../../engine/image/place'
import type { Mask } from '../../engine/image/volume'
import { labelMask } from '../../engine/regions/sets'
import { readVolume } from '../../formats/image'
import { readSegmentation } from '../../formats/segmentation'
import { chooseLabels } from './choose-labels'

/** An image with its region and brain mask placed on its grid. */
export async function readCase(
  subject: FeatureCase,
  params: FeatureParams,
): Promise<RegionInput & { notes: Note[] }> {
  const { imagePath, maskPath, brainPath } = subject
  const image = await readVolume(imagePath)
  const segmentation = await readSegmentation(maskPath, image.grid)
  const { labels, notes } = chooseLabels(segmentation.labels, subject, params)
  const place = (mask: Mask, path: string): Mask => {
    const placed = placeMask(mask, image.grid, path)
    notes.push(...placed.notes)
    return placed.mask
  }
  return {
    image,
    mask: place(labelMask(segmentation, labels), maskPath),
    brain: brainPath
      ? place(labelMask(await readSegmentation(brainPath, image.grid)), brainPath)
      : null,
    notes,
  }
}

/** The engine knows no paths, so its refusals are given the case's here. */
export function naming(error: unknown, { imagePath, maskPath }: FeatureCase): unknown {
  return error instanceof InputError ? error.about(`${imagePath} with ${maskPath}`) : error
}
