import type { PreparationSteps } from '../../contract/jobs/preprocessing'
import type { Stripping } from '../../contract/preprocessing'
import { isStripped, strippedOutline } from '../../engine/brain/outline'
import type { Mask, Volume } from '../../engine/image/volume'
import type { Finding } from '../../contract/jobs/preprocessing'
import type { Job } from '../job'
import { isStrippedFile, readFirstFrame } from './inputs'
import { writeBrain } from './masks'

export interface FoundBrain {
  readonly mask: Mask
  readonly alreadyStripped: boolean
  readonly findings: readonly Finding[]
}

export async function outlineBrain(
  image: Volume,
  { method, compatibility }: Stripping,
  resourcesPath: string,
  name: string,
  alreadyStripped = isStripped(image),
): Promise<FoundBrain> {
  if (alreadyStripped) return { mask: strippedOutline(image), alreadyStripped: true, findings: [] }
  if (method === 'mindgrab') {
    const { mindGrab } = await import('./brainchop')
    return { mask: await mindGrab(image), alreadyStripped: false, findings: [] }
  }
  const { stripByAtlas } = await import('./atlas')
  return {
    ...(await stripByAtlas(image, resourcesPath, name, compatibility)),
    alreadyStripped: false,
  }
}

export const findBrain: Job<PreparationSteps['preprocessing.findBrain']> = async ({
  paths,
  params,
  outputPath,
  resourcesPath,
}) => {
  const image = await readFirstFrame(paths.image)
  const { mask, ...found } = await outlineBrain(
    image,
    params,
    resourcesPath,
    'The reference scan',
    await isStrippedFile(paths.image),
  )
  await writeBrain(outputPath, mask)
  return { ...found, written: true }
}
