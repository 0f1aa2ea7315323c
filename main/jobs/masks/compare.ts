import type { MaskFile, MaskJobs } from '../../contract/jobs/masks'
import { pack, unpackLabels } from '../../engine/editing/packing'
import { agreement } from '../../engine/image/agreement'
import { boxGrid, wholeBox } from '../../engine/image/box'
import { countLabels } from '../../engine/image/labels'
import { sharesVoxels } from '../../engine/image/place'
import type { Segmentation } from '../../engine/image/volume'
import { labelMask } from '../../engine/regions/sets'
import { readSeries } from '../../formats/image'
import { isDicomSource } from '../../formats/image/read-image-file'
import { readSegmentation } from '../../formats/segmentation'
import type { Job } from '../job'

/** Cropped to its labels, since a label map is nearly empty. */
export async function readMaskFile({ path, imagePath }: MaskFile): Promise<Segmentation> {
  const image = imagePath && isDicomSource(path) ? await readSeries(imagePath) : undefined
  const whole = await readSegmentation(path, image?.grid)
  const packed = pack(whole.grid, whole.layers)
  const grid = boxGrid(whole.grid, packed.box)
  return unpackLabels({ ...packed, grid, box: wholeBox(grid) }, whole.labels)
}

export const readLabels: Job<MaskJobs['masks.readLabels']> = async (file) =>
  countLabels(await readMaskFile(file))

export const findCanvas: Job<MaskJobs['masks.findCanvas']> = async ({ path, scans }) => {
  const mask = await readMaskFile({ path, imagePath: scans[0].path })
  const labels = countLabels(mask)
  for (const scan of scans) {
    if (sharesVoxels(mask.grid, (await readSeries(scan.path)).grid)) return { ...scan, labels }
  }
  return { ...scans[0], labels }
}

export const compare: Job<MaskJobs['masks.compare']> = async ({ masks, regions }) => {
  const [first, second] = [await readMaskFile(masks[0]), await readMaskFile(masks[1])]
  return regions.map(([a, b]) => agreement(labelMask(first, a), labelMask(second, b)))
}
