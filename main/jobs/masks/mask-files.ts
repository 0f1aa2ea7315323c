import type { MaskFile, MaskJobs } from '../../contract/jobs/masks'
import { pack, unpackLabels } from '../../engine/editing/packing'
import { agreement } from '../../engine/image/agreement'
import { boxGrid, wholeBox } from '../../engine/image/box'
import { countLabels } from '../../engine/image/labels'
import { coversSameVoxels, type ImageGeometry } from '../../engine/image/mask-grid'
import { sharesVoxels } from '../../engine/image/place'
import type { Segmentation } from '../../engine/image/volume'
import { labelMask } from '../../engine/regions/sets'
import { readScan } from '../../formats/image'
import { isDicomSource } from '../../formats/image/read-image-file'
import { readMaskOf, readSegmentation } from '../../formats/segmentation'
import type { Job } from '../job'

/** Reads a mask and crops it to its labels, since a label map is mostly empty. */
export async function readMaskFile({ path, grid: settled }: MaskFile): Promise<Segmentation> {
  const { grid: own, layers, labels } = await readSegmentation(path, settled)
  const packed = pack(settled ?? own, layers)
  const grid = boxGrid(packed.grid, packed.box)
  return unpackLabels({ ...packed, grid, box: wholeBox(grid) }, labels)
}

export const locate: Job<MaskJobs['masks.locate']> = async ({
  path,
  scanPaths,
  grid,
  placement,
}) => {
  const geometries: ImageGeometry[] = grid ? [{ grid }] : []
  // Stop reading scans once one has the mask's grid. That is usually the first.
  const own = isDicomSource(path) || scanPaths.length < 2 ? null : await readSegmentation(path)
  for (const scanPath of scanPaths) {
    const { geometry } = await readScan(scanPath)
    geometries.push(geometry)
    if (own && coversSameVoxels(own.grid, geometry.grid)) break
  }
  const { segmentation, notes } = await readMaskOf(path, geometries, { placement })
  const scan = geometries.findIndex((geometry) => sharesVoxels(segmentation.grid, geometry.grid))
  return {
    grid: segmentation.grid,
    labels: countLabels(segmentation),
    scan: Math.max(scan, 0),
    notes,
  }
}

export const compare: Job<MaskJobs['masks.compare']> = async ({ masks, regions }) => {
  const [first, second] = [await readMaskFile(masks[0]), await readMaskFile(masks[1])]
  return regions.map(([a, b]) => agreement(labelMask(first, a), labelMask(second, b)))
}
