import { InputError } from '../../contract/errors'
import { faceMask } from '../../engine/brain/face'
import { isStripped } from '../../engine/brain/outline'
import { forEachLabelled } from '../../engine/image/labels'
import { resampleNearest } from '../../engine/image/nearest'
import type { Mask, Series } from '../../engine/image/volume'
import { subtract } from '../../engine/regions/sets'
import { linearPart } from '../../engine/registration/transform'
import { registerAtlas } from '../preprocessing/atlas'

/**
 * Sets the face to 0 in every frame, except in the `kept` regions. A skull-stripped scan is
 * returned unchanged.
 */
export async function withoutFace(
  series: Series,
  resourcesPath: string,
  name: string,
  kept: readonly Mask[] = [],
): Promise<Series> {
  const { grid } = series
  const head = { grid, voxels: series.frames[0] }
  if (isStripped(head)) return series
  const { depth, transform, findings } = await registerAtlas(head, resourcesPath, name)
  // With a poor atlas fit, part of the face could remain and part of the brain could be removed.
  if (findings.some(({ concern }) => concern >= 1))
    throw new InputError(
      `${name} does not fit the atlas of a head, so its face was not removed. Use another program for this scan.`,
    )
  const face = kept.reduce(
    (rest, region) => subtract(rest, resampleNearest(region, grid)),
    faceMask(grid, linearPart(transform), depth),
  )
  const frames = series.frames.map((frame) => frame.slice())
  for (const frame of frames) forEachLabelled(face.voxels, (at) => (frame[at] = 0))
  return { ...series, frames }
}
