import type { PreparationSteps } from '../../contract/jobs/preprocessing'
import { extentsMm, fitAtlas, minHeadMm } from '../../engine/atlas/fit'
import { isStripped } from '../../engine/brain/outline'
import { symmetryPlane } from '../../engine/brain/symmetry'
import type { Volume } from '../../engine/image/volume'
import { sideOf } from '../../engine/regions/sides'
import { type Route, routeTransform } from '../../engine/registration/route'
import { inverse, linearPart, translation } from '../../engine/registration/transform'
import { leavesAlone, warp } from '../../engine/registration/warp'
import { workingCopy } from '../../engine/registration/working-copy'
import { atlasVolume } from '../../formats/atlas'
import type { Job } from '../job'
import { align } from './align'
import { atlasFinding } from './findings'
import { readFirstFrame } from './inputs'
import { readMask } from './masks'

async function onPreparedGrid(path: string, route: Route): Promise<Volume> {
  const source = await readFirstFrame(path)
  const transform = routeTransform(route)
  return leavesAlone(source.grid, route.grid, transform)
    ? source
    : warp(source, route.grid, transform, 'linear', NaN)
}

export const findMidline: Job<PreparationSteps['preprocessing.findMidline']> = async ({
  paths,
  params: { route },
}) => {
  if (!paths.brain) throw new Error('The midline is found within the brain')
  const plane = symmetryPlane(await onPreparedGrid(paths.image, route), await readMask(paths.brain))
  const tumourSide = paths.segmentation ? sideOf(await readMask(paths.segmentation), plane) : null
  return { midline: { ...plane, tumourSide } }
}

const workingMm = 2

/** A slab thinner than this shows too little of the head to be placed in it. */
const minSlabMm = 50

/** An image that is not a whole head gets no fit, and can still be measured in other ways. */
export const fitToAtlas: Job<PreparationSteps['preprocessing.fitToAtlas']> = async ({
  paths,
  params: { route },
  resourcesPath,
}) => {
  const image = await onPreparedGrid(paths.image, route)
  const head = workingCopy(image, workingMm)
  const [shortestMm, middleMm] = head ? extentsMm(head.grid) : [0, 0]
  if (!head || middleMm < minHeadMm || shortestMm < minSlabMm) return { toAtlas: null }

  let model = await atlasVolume(resourcesPath, 'head')
  if (isStripped(image)) {
    const depth = await atlasVolume(resourcesPath, 'depth')
    model = {
      ...model,
      voxels: model.voxels.map((value, at) => (depth.voxels[at] > 0 ? value : 0)),
    }
  }
  const atlas = workingCopy(model, workingMm)
  if (!atlas) throw new Error('The atlas is blank')
  const tumour = paths.segmentation ? await readMask(paths.segmentation) : null
  const { fromAtlas, sharpness } = fitAtlas(atlas, head, tumour)
  return { toAtlas: inverse(fromAtlas), findings: [atlasFinding(sharpness)] }
}

/** Where registration finds no clear fit, the headers are the safer guess. */
export const fitToFirstExam: Job<PreparationSteps['preprocessing.fitToFirstExam']> = async (
  { paths: { image, firstExam }, ...input },
  progress,
) => {
  const byHeaders = translation([0, 0, 0])
  if (!firstExam) return { toFirstExam: byHeaders }
  const paths = { fixed: image, moving: firstExam }
  const params = { kind: 'rigid', always: false, rigidEngine: 'ITK' } as const
  const { transform, findings = [] } = await align({ ...input, paths, params }, progress)
  const isClear = findings.every(({ concern }) => concern < 1)
  return { toFirstExam: isClear ? linearPart(transform) : byHeaders, findings }
}
