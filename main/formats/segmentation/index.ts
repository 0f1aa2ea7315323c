import { forEachLabelled } from '../../engine/image/labels'
import {
  type ImageGeometry,
  type PlacementRules,
  resolveMaskGrid,
} from '../../engine/image/mask-grid'
import type { Grid, Segmentation, Voxels } from '../../engine/image/volume'
import { writeVolume } from '../image'
import { FileError } from '../image/file-error'
import { isDicomSource, readImageFile } from '../image/read-image-file'
import { encodeNrrd } from '../image/write-nrrd'
import { writeAtomically } from '../write-atomically'
import type { SegmentationFile } from './segmentation-file'
import { slicerPairs, toSegmentation } from './slicer-segments'

async function readFile(path: string, image?: ImageGeometry): Promise<SegmentationFile> {
  if (isDicomSource(path))
    return (await import('./read-dicom-segmentation')).readDicomSegmentation(path, image)
  const file = await readImageFile(path)
  return { ...toSegmentation(path, file), forms: file.forms }
}

/**
 * Reads a label map, `.seg.nrrd`, DICOM SEG or RTSTRUCT, on the file's own grid. RTSTRUCT has none,
 * and is drawn on `imageGrid`. A user's mask for a scan is read with `readMaskOf`.
 */
export async function readSegmentation(path: string, imageGrid?: Grid): Promise<Segmentation> {
  const { grid, layers, labels } = await readFile(path, imageGrid && { grid: imageGrid })
  return { grid, layers, labels }
}

/**
 * Reads a mask that was drawn on one of an exam's scans, and decides its position among them.
 * Contours are drawn on the first scan. `name` is used for the mask in messages.
 */
export async function readMaskOf(
  path: string,
  scans: readonly ImageGeometry[],
  rules: PlacementRules = {},
  name = path,
): Promise<{ segmentation: Segmentation; notes: string[] }> {
  const { layers, labels, notes = [], ...own } = await readFile(path, scans.at(0))
  // DICOM gives every frame and contour its place in the patient, which leaves no doubt.
  const settled = isDicomSource(path)
    ? { grid: own.grid, notes: [] }
    : resolveMaskGrid(own, scans, rules, name)
  return {
    segmentation: { grid: settled.grid, layers, labels },
    notes: [...notes.map((note) => `${name}: ${note}`), ...settled.notes],
  }
}

function flatten(path: string, { layers, labels }: Segmentation): Voxels {
  if (layers.length === 1) return layers[0]
  const voxels = new Uint16Array(layers[0].length)
  const nameOf = (value: number): string =>
    labels.find((label) => label.value === value)?.name ?? ''
  for (const layer of layers) {
    forEachLabelled(layer, (index, value) => {
      if (voxels[index] !== 0) {
        throw new FileError(
          path,
          `"${nameOf(voxels[index])}" and "${nameOf(value)}" overlap, which a NIfTI label map cannot hold. End the name in .seg.nrrd.`,
        )
      }
      voxels[index] = value
    })
  }
  return voxels
}

/** NRRD keeps layers, names and colours as 3D Slicer does. NIfTI keeps the values alone. */
export async function writeSegmentation(path: string, segmentation: Segmentation): Promise<void> {
  const { grid, layers } = segmentation
  if (!/\.nrrd$/i.test(path))
    return writeVolume(path, { grid, voxels: flatten(path, segmentation) })
  const isWide = layers.some((layer) => layer instanceof Uint16Array)
  const frames = layers.map((layer) => (isWide ? new Uint16Array(layer) : layer))
  const image = { grid, frames, secondsPerFrame: null, pairs: slicerPairs(segmentation) }
  return writeAtomically(path, encodeNrrd(image, 'size', 'first'))
}
