import { forEachLabelled } from '../../engine/image/labels'
import type { Grid, Segmentation, Voxels } from '../../engine/image/volume'
import { writeVolume } from '../image'
import { FileError } from '../image/file-error'
import { isDicomSource, readImageFile } from '../image/read-image-file'
import { encodeNrrd } from '../image/write-nrrd'
import { writeAtomically } from '../write-atomically'
import { slicerPairs, toSegmentation } from './slicer-segments'

/**
 * Reads a label map, `.seg.nrrd`, DICOM SEG or RTSTRUCT, on the file's own grid. RTSTRUCT has none,
 * and is drawn on `imageGrid`.
 */
export async function readSegmentation(path: string, imageGrid?: Grid): Promise<Segmentation> {
  if (!isDicomSource(path)) return toSegmentation(path, await readImageFile(path))
  return (await import('./read-dicom-segmentation')).readDicomSegmentation(path, imageGrid)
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
  return writeAtomically(path, encodeNrrd(image, 'first'))
}
