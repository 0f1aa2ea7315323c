import { gaussianBlur } from '../filters/gaussian'
import { padBox } from '../image/block'
import { boxGrid, wholeBox } from '../image/box'
import { largestComponent } from '../image/components'
import { fillHoles } from '../image/morphology'
import { resampleNearest } from '../image/nearest'
import { type Grid, type Mask, type Volume, voxelCount, voxelVolumeMm3 } from '../image/volume'
import { thresholdMask } from '../intensity/levels'
import { usualRange } from './appearance'
import { uprightGrid } from './slices'
import { type Surface, surfaceOf } from './surface'

/** Keeps the triangles few enough to be drawn without a graphics card. */
const maxCells = 150_000

function coarseGrid(grid: Grid): Grid {
  const fitMm = Math.cbrt((voxelCount(grid) * voxelVolumeMm3(grid)) / maxCells)
  const upright = uprightGrid(grid, Math.max(fitMm, Math.min(...grid.spacingMm)))
  // The margin holds the outer half of the thickest voxels, and the blur.
  const margin = 3 + Math.ceil(Math.max(...grid.spacingMm) / upright.spacingMm[0] / 2)
  return boxGrid(upright, padBox(wholeBox(upright), [margin, margin, margin]))
}

function smoothSurface(coarse: Mask, blurCells: number): Surface {
  return surfaceOf(gaussianBlur(coarse, blurCells * coarse.grid.spacingMm[0]), 0.45)
}

export function maskSurface(mask: Mask): Surface {
  return smoothSurface(resampleNearest(mask, coarseGrid(mask.grid)), 0.7)
}

/** The outer surface of the foreground: the brain in a skull-stripped scan, otherwise the scalp. */
export function headSurface(image: Volume): Surface {
  const coarse = resampleNearest(image, coarseGrid(image.grid))
  const [low, high] = usualRange(image.voxels)
  const tissue = largestComponent(thresholdMask(coarse, Math.max(0, low + 0.12 * (high - low))))
  return smoothSurface(fillHoles(tissue, 2), 1)
}
