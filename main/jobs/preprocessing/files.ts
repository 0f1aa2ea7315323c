import type { PreprocessingJobs } from '../../contract/jobs/preprocessing'
import { isStripped, volumeMl } from '../../engine/brain/outline'
import { resampleNearest } from '../../engine/image/nearest'
import { placeMask } from '../../engine/image/place'
import type { Grid, Mask, Volume } from '../../engine/image/volume'
import { removeBias, summariseField } from '../../engine/intensity/bias-field'
import { otsuLevel, thresholdMask } from '../../engine/intensity/levels'
import { labelMask } from '../../engine/regions/sets'
import { warpScan } from '../../engine/registration/warp-scan'
import { readImage, readVolume, writeVolume } from '../../formats/image'
import { readMaskOf, writeSegmentation } from '../../formats/segmentation'
import type { Job } from '../job'
import { estimateBias, fittingGrid } from './bias'
import { outlineBrain } from './brain'
import { biasFinding, brainVolumeFinding } from './findings'
import { warpSegmentation, writeBrain } from './masks'
import { copyToRegister, register } from './register'
import { keepWithin } from './scans'

/** Only what registration needs of the fixed image, so that its voxels can be freed. */
async function readReference(path: string): Promise<{ grid: Grid; copy: Volume<Float32Array> }> {
  const image = await readVolume(path)
  return { grid: image.grid, copy: copyToRegister(image, path) }
}

export const registerFile: Job<PreprocessingJobs['preprocessing.registerFile']> = async ({
  fixedPath,
  movingPath,
  outputPath,
  transform: kind,
  mask,
  maskPlacement: placement,
}) => {
  const fixed = await readReference(fixedPath)
  const { image: moving, geometry, notes } = await readImage(movingPath)
  const drawn = mask && (await readMaskOf(mask.path, [geometry], { placement }))
  const { transform, finding } = await register(
    fixed.copy,
    copyToRegister(moving, movingPath),
    kind,
  )
  const moved = drawn && warpSegmentation(drawn.segmentation, fixed.grid, transform, mask.path)
  await writeVolume(outputPath, warpScan(moving, fixed.grid, transform, 0))
  if (mask && moved) await writeSegmentation(mask.outputPath, moved.segmentation)
  return {
    transform,
    notes: [notes, drawn?.notes ?? [], moved?.notes ?? []].flat(),
    findings: [finding],
  }
}

function tissueOf(image: Volume): Mask {
  return thresholdMask(image, isStripped(image) ? 0 : otsuLevel(image.voxels))
}

export const correctFile: Job<PreprocessingJobs['preprocessing.correctFile']> = async ({
  imagePath,
  outputPath,
  maskPath,
  maskPlacement: placement,
  n4,
}) => {
  const { image, geometry, notes: readNotes } = await readImage(imagePath)
  const drawn = maskPath && (await readMaskOf(maskPath, [geometry], { placement }))
  const { mask, notes } = drawn
    ? placeMask(labelMask(drawn.segmentation), image.grid, maskPath)
    : { mask: tissueOf(image), notes: [] }
  const field = await estimateBias(image, mask, n4, imagePath)
  await writeVolume(outputPath, removeBias(image, field))
  return {
    notes: [...readNotes, ...(drawn ? drawn.notes : []), ...notes],
    findings: [
      biasFinding(
        summariseField(field, resampleNearest(mask, fittingGrid(image.grid, n4.shrinkToMm)))
          .strength,
      ),
    ],
  }
}

export const stripFile: Job<PreprocessingJobs['preprocessing.stripFile']> = async ({
  imagePath,
  outputPath,
  brainPath,
  method,
  resourcesPath,
}) => {
  const image = await readVolume(imagePath)
  const found = await outlineBrain(image, { method }, resourcesPath, imagePath)
  await writeBrain(outputPath, found.mask)
  if (brainPath) await writeVolume(brainPath, keepWithin(image, found.mask))
  return {
    notes: found.alreadyStripped
      ? ['The image is skull-stripped already; this is its outline.']
      : [],
    findings: [...found.findings, brainVolumeFinding(volumeMl(found.mask))],
  }
}
