import { InputError } from '../../contract/errors'
import type { FeatureCase, FeatureParams } from '../../contract/jobs/features'
import type { Note } from '../../contract/messages'
import type { RegionInput } from '../../engine/features/extract'
import { sameGrid } from '../../engine/image/geometry'
import { withinTolerance } from '../../engine/image/mask-grid'
import { placeMask } from '../../engine/image/place'
import type { Grid, Mask, Segmentation } from '../../engine/image/volume'
import { sharedLabelMask } from '../../engine/regions/sets'
import { readImage } from '../../formats/image'
import { readMaskOf } from '../../formats/segmentation'
import { chooseLabels } from './choose-labels'

function requireSameGrid(path: string, mask: Grid, image: Grid, tolerance?: number): void {
  if (tolerance ? withinTolerance(mask, image, tolerance) : sameGrid(mask, image)) return
  throw new InputError(
    `${path} is not on the image's grid${tolerance ? `, within the geometryTolerance of ${tolerance}` : ''}. ` +
      'To place it by its coordinates, set correctMask to true in the parameter file.',
  )
}

/** An image with its region and brain mask placed on its grid. */
export async function readCase(
  subject: FeatureCase,
  params: FeatureParams,
): Promise<RegionInput & { notes: Note[] }> {
  const { imagePath, maskPath, brainPath } = subject
  const { correctMask, geometryTolerance: tolerance } = params
  const rules = {
    tolerance,
    placement: subject.maskPlacement ?? (correctMask ? 'world' : undefined),
  }
  const { image, geometry, notes: imageNotes } = await readImage(imagePath)
  const notes: Note[] = [...imageNotes]
  const read = async (path: string): Promise<Segmentation> => {
    const found = await readMaskOf(path, [geometry], rules)
    notes.push(...found.notes)
    return found.segmentation
  }
  const place = (mask: Mask, path: string): Mask => {
    const placed = placeMask(mask, image.grid, path)
    notes.push(...placed.notes)
    return placed.mask
  }
  const segmentation = await read(maskPath)
  if (correctMask === false) requireSameGrid(maskPath, segmentation.grid, image.grid, tolerance)
  const chosen = chooseLabels(segmentation.labels, subject, params)
  notes.push(...chosen.notes)
  return {
    image,
    mask: place(sharedLabelMask(segmentation, chosen.labels), maskPath),
    brain: brainPath ? place(sharedLabelMask(await read(brainPath)), brainPath) : null,
    notes,
  }
}

/** Adds the case's paths to an input error from the engine, which knows no paths. */
export function withCasePaths(error: unknown, { imagePath, maskPath }: FeatureCase): unknown {
  return error instanceof InputError ? error.about(`${imagePath} with ${maskPath}`) : error
}
