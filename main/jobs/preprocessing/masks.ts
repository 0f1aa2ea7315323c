import type { PreparationSteps } from '../../contract/jobs/preprocessing'
import { volumeMl } from '../../engine/brain/outline'
import { boundingBox, crop } from '../../engine/image/box'
import { resampleNearest } from '../../engine/image/nearest'
import { placeSegmentation } from '../../engine/image/place'
import { allocateLike, type Grid, type Mask, type Segmentation } from '../../engine/image/volume'
import { countInside, sharedLabelMask, subtract, unite } from '../../engine/regions/sets'
import { routeTransform } from '../../engine/registration/route'
import { moveGrid, type Transform } from '../../engine/registration/transform'
import { isLinear, leavesAlone, warp } from '../../engine/registration/warp'
import { valuesWithin } from '../../engine/intensity/levels'
import { readSegmentation, writeSegmentation } from '../../formats/segmentation'
import type { Job } from '../job'
import { brainVolumeFinding, coverageFinding, tumourOutsideFinding } from './findings'
import { oncePerFile, readFirstFrame, volumeBytes } from './inputs'

const readStepSegmentation = oncePerFile<Segmentation>(
  readSegmentation,
  ({ layers }) => layers.length * layers[0].byteLength,
)

/** All of a segmentation's labels together. It is shared between steps, and must not be changed. */
export async function readMask(path: string): Promise<Mask> {
  return sharedLabelMask(await readStepSegmentation(path))
}

/** A mask within its bounding box. Null for an empty one. */
const readCropped = oncePerFile(
  async (path) => {
    const whole = await readMask(path)
    const box = boundingBox(whole)
    return box && { box, mask: crop(whole, box) }
  },
  (cropped) => volumeBytes(cropped && cropped.mask),
)

export function writeBrain(path: string, { grid, voxels }: Mask): Promise<void> {
  const labels = [{ value: 1, name: 'brain', layer: 0 }]
  return writeSegmentation(path, { grid, layers: [voxels], labels })
}

/** By nearest neighbour, which keeps every label whole. `name` stands for it in messages. */
export function warpSegmentation(
  source: Segmentation,
  grid: Grid,
  transform: Transform,
  name: string,
): { segmentation: Segmentation; notes: readonly string[] } {
  const placed = placeSegmentation(source, moveGrid(grid, transform), name)
  const deform = (voxels: Uint8Array | Uint16Array): Uint8Array | Uint16Array => {
    const moved = warp({ grid: source.grid, voxels }, grid, transform, 'nearest', 0).voxels
    const layer = allocateLike(voxels, moved.length)
    layer.set(moved)
    return layer
  }
  const layers = isLinear(transform) ? placed.segmentation.layers : source.layers.map(deform)
  const followed = `${name} followed the registration of its scan, by nearest neighbour.`
  return {
    segmentation: { ...source, grid, layers },
    // The first note of a resampled placement blames the grids, which is not the cause here.
    notes:
      transform.length > 0
        ? [followed, ...placed.notes.slice(Number(placed.resampled))]
        : placed.notes,
  }
}

export const moveMask: Job<PreparationSteps['preprocessing.moveMask']> = async ({
  paths,
  params: { route, name },
  outputPath,
}) => {
  const source = await readStepSegmentation(paths.mask)
  const transform = routeTransform(route)
  if (transform.length === 0 && leavesAlone(source.grid, route.grid, [])) return { notes: [] }
  const { segmentation, notes } = warpSegmentation(source, route.grid, transform, name)
  await writeSegmentation(outputPath, segmentation)
  return { written: true, notes }
}

export const keepTumour: Job<PreparationSteps['preprocessing.keepTumour']> = async ({
  paths,
  outputPath,
}) => {
  const brain = await readMask(paths.brain)
  const findings = [brainVolumeFinding(volumeMl(brain))]
  if (!paths.segmentation) return { findings }
  const tumour = await readCropped(paths.segmentation)
  const outside = tumour ? countInside(subtract(tumour.mask, crop(brain, tumour.box))) : 0
  findings.push(tumourOutsideFinding(tumour ? outside / countInside(tumour.mask) : 0))
  if (outside > 0) await writeBrain(outputPath, unite(brain, await readMask(paths.segmentation)))
  return { written: outside > 0, findings }
}

/** Exact zeros count as not covered: they are how resampled scans mark the end of their field of view. */
export const measureCoverage: Job<PreparationSteps['preprocessing.measureCoverage']> = async ({
  paths,
  params: { route },
}) => {
  const tumour = (await readCropped(paths.segmentation))?.mask
  if (!tumour) return {}
  const source = await readFirstFrame(paths.image)
  const transform = routeTransform(route)
  const image = isLinear(transform)
    ? resampleNearest(source, moveGrid(tumour.grid, transform), 0)
    : warp(source, tumour.grid, transform, 'nearest', 0)
  const values = valuesWithin(image, tumour)
  let covered = 0
  for (let n = 0; n < values.length; n++) if (values[n] !== 0) covered++
  return { findings: [coverageFinding(covered / countInside(tumour))] }
}
