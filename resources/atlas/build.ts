// Makes the atlas from Debian's mricron-data:
//
//   apt-get download mricron-data && dpkg -x mricron-data_*.deb mricron
//   npx tsx resources/atlas/build.ts mricron/usr/share/mricron/templates
import { join } from 'node:path'
import { gaussianBlur } from '../../main/engine/filters/gaussian'
import { largestComponent } from '../../main/engine/image/components'
import { depthIn, distanceTo } from '../../main/engine/image/distance'
import { dilate, erode, fillHoles } from '../../main/engine/image/morphology'
import type { Mask } from '../../main/engine/image/volume'
import { thresholdMask } from '../../main/engine/intensity/levels'
import { shrink } from '../../main/engine/registration/working-copy'
import { readVolume, writeVolume } from '../../main/formats/image'

const spacingMm = 2
const closingMm = 10
const openingMm = 5
const templatesPath = process.argv[2]

const head = shrink(await readVolume(join(templatesPath, 'ch2.nii.gz')), spacingMm)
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
const depth = shrink(gaussianBlur({ grid: brain.grid, voxels: signed }, 1.5), spacingMm)
await writeVolume(join(import.meta.dirname, 'depth.nii.gz'), {
  grid: depth.grid,
  voxels: Int8Array.from(depth.voxels, (mm) => Math.max(-128, Math.min(127, Math.round(4 * mm)))),
})
