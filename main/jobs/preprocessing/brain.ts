import type { PreparationSteps } from '../../contract/jobs/preprocessing'
import type { StrippingMethod } from '../../contract/preprocessing'
import { isStripped, strippedOutline } from '../../engine/brain/outline'
import { symmetryPlane } from '../../engine/brain/symmetry'
import type { Mask, Volume } from '../../engine/image/volume'
import { sideOf } from '../../engine/regions/sides'
import { routeTransform } from '../../engine/registration/route'
import { leavesAlone, warp } from '../../engine/registration/warp'
import type { Finding } from '../../contract/jobs/preprocessing'
import type { Job } from '../job'
import { readFirstFrame } from './align'
import { readMask, writeBrain } from './masks'

export interface FoundBrain {
  readonly mask: Mask
  readonly alreadyStripped: boolean
  readonly findings: readonly Finding[]
}

export async function outlineBrain(
  image: Volume,
  method: StrippingMethod,
  resourcesPath: string,
  name: string,
): Promise<FoundBrain> {
  if (isStripped(image))
    return { mask: strippedOutline(image), alreadyStripped: true, findings: [] }
  if (method === 'mindgrab') {
    const { mindGrab } = await import('./mindgrab')
    return { mask: await mindGrab(image), alreadyStripped: false, findings: [] }
  }
  const { stripByAtlas } = await import('./atlas')
  return { ...(await stripByAtlas(image, resourcesPath, name)), alreadyStripped: false }
}

export const findBrain: Job<PreparationSteps['preprocessing.findBrain']> = async ({
  paths,
  params: { method },
  outputPath,
  resourcesPath,
}) => {
  const image = await readFirstFrame(paths.image)
  const { mask, ...found } = await outlineBrain(image, method, resourcesPath, 'The reference scan')
  await writeBrain(outputPath, mask)
  return { ...found, written: true }
}

export const findMidline: Job<PreparationSteps['preprocessing.findMidline']> = async ({
  paths,
  params: { route },
}) => {
  const source = await readFirstFrame(paths.image)
  const transform = routeTransform(route)
  const image = leavesAlone(source.grid, route.grid, transform)
    ? source
    : warp(source, route.grid, transform, 'linear', NaN)
  const plane = symmetryPlane(image, await readMask(paths.brain))
  const tumourSide = paths.segmentation ? sideOf(await readMask(paths.segmentation), plane) : null
  return { midline: { ...plane, tumourSide } }
}
