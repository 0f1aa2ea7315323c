import type { ImageGeometry } from '../../engine/image/mask-grid'
import { Catalogue } from '../dicom/catalogue'
import { readDataset } from '../dicom/dataset'
import { readDicom } from '../dicom/read-dicom'
import { listFiles } from '../folder/list-files'
import { FileError } from '../image/file-error'
import { isDicomFile } from '../image/read-image-file'
import { readDicomSeg } from './dicom-seg'
import { readRtStruct } from './rtstruct'
import type { SegmentationFile } from './segmentation-file'
import { toSegmentation } from './slicer-segments'

/** The SEG and RTSTRUCT files at a path, and whether there are scans there too. */
export function dicomContents(path: string): { segmentationPaths: string[]; hasScans: boolean } {
  const catalogue = new Catalogue()
  for (const filePath of listFiles(path).files.filter(isDicomFile)) catalogue.add(filePath)
  if (catalogue.damaged.length > 0) throw catalogue.damaged[0]
  const segmentationPaths = catalogue.segmentations.map((found) => found.path)
  return { segmentationPaths, hasScans: catalogue.stacks.length > 0 }
}

/** A SEG or an RTSTRUCT, as a file or alone in a folder, or a label map saved as a plain series. */
export async function readDicomSegmentation(
  path: string,
  image?: ImageGeometry,
): Promise<SegmentationFile> {
  const { segmentationPaths } = dicomContents(path)
  if (segmentationPaths.length === 0)
    return toSegmentation(path, await readDicom(path, undefined, 'nearest'))
  if (segmentationPaths.length > 1) {
    throw new FileError(path, `it holds ${segmentationPaths.length} segmentations. Give one file.`)
  }
  const [filePath] = segmentationPaths
  const file = readDataset(filePath)
  return (file.text('Modality') === 'SEG' ? readDicomSeg : readRtStruct)(filePath, file, image)
}
