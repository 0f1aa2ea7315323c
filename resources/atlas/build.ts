// Makes the atlas from Debian's mricron-data:
//
//   apt-get download mricron-data && dpkg -x mricron-data_*.deb mricron
//   npx tsx resources/atlas/build.ts mricron/usr/share/mricron/templates
import { join } from 'node:path'
import { gaussianBlur } from '../../main/engine/filters/gaussian'
import { boundingBox, crop, growBox } from '../../main/engine/image/box'
import { largestComponent } from '../../main/engine/image/components'
import { depthIn, distanceTo } from '../../main/engine/image/distance'
import { dilate, erode, fillHoles } from '../../main/engine/image/morphology'
import type { Mask } from '../../main/engine/image/volume'
import { thresholdMask } from '../../main/engine/intensity/levels'
import { shrink } from '../../main/engine/registration/working-copy'
import { atlasLevels } from '../../main/engine/synthetic/anatomy'
import { readVolume, writeVolume } from '../../main/formats/image'

const spacingMm = 2
const closingMm = 10
const openingMm = 5
const templatesPath = process.argv[2]

const scan = await readVolume(join(templatesPath, 'ch2.nii.gz'))
const head = shrink(scan, spacingMm)
await writeVolume(join(import.meta.dirname, 'head.nii.gz'), {
  grid: head.grid,
  voxels: Uint8Array.from(head.voxels, Math.round),
})

// The package's extraction follows every sulcus and has spurs below the frontal lobes, so it is smoothed.
const tight = thresholdMask(await readVolume(join(templatesPath, 'ch2bet.nii.gz')), 0)
const close = (mask: Mask, mm: number): Mask => fillHoles(erode(dilate(mask, mm), mm))
const trimmed = dilate(largestComponent(erode(close(tight, 2), openingMm)), openingMm)
const brain = close(trimmed, closingMm)
const outside = distanceTo(brain).voxels
const signed = depthIn(brain).voxels.map((mm, at) => (mm > 0 ? mm - 0.5 : 0.5 - outside[at]))
const smoothDepth = gaussianBlur({ grid: brain.grid, voxels: signed }, 1.5)
const depth = shrink(smoothDepth, spacingMm)
await writeVolume(join(import.meta.dirname, 'depth.nii.gz'), {
  grid: depth.grid,
  voxels: Int8Array.from(depth.voxels, (mm) => Math.max(-128, Math.min(127, Math.round(4 * mm)))),
})

// The brain at 1 mm, for the synthetic cohorts. They read a tissue from its brightness, so the bright
// vessels, dura and fat around the brain become fluid. Even levels alone make the file smaller.
const { fluid, grey, white } = atlasLevels
const mmOutside = distanceTo(trimmed).voxels
const levels = Uint8Array.from(scan.voxels, (level, at) => {
  if (smoothDepth.voxels[at] < -1) return 0
  const brightest =
    tight.voxels[at] && mmOutside[at] <= 2 ? white + 10 : Math.max(fluid, grey - 16 * mmOutside[at])
  return 2 * Math.round(Math.max(fluid, Math.min(level, brightest)) / 2)
})
const fine = { grid: scan.grid, voxels: levels }
await writeVolume(
  join(import.meta.dirname, 'brain.nii.gz'),
  crop(fine, growBox(boundingBox(fine)!, [2, 2, 2], fine.grid)),
)
