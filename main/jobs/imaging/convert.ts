import type { ConversionRequest } from '../../contract/api/imaging'
import { InputError } from '../../contract/errors'
import type { Conversion, ImagingJobs } from '../../contract/jobs/imaging'
import { countLabels, nameLabels, unnamedLabel } from '../../engine/image/labels'
import type { ImageGeometry } from '../../engine/image/mask-grid'
import { placeSegmentation } from '../../engine/image/place'
import type { Series } from '../../engine/image/volume'
import { readScan, writeSeries } from '../../formats/image'
import { isDicomSource, readImageHeader } from '../../formats/image/read-image-file'
import { readMaskOf, writeSegmentation } from '../../formats/segmentation'
import { listsSegments } from '../../formats/segmentation/slicer-segments'
import type { Job } from '../job'

async function convertSegmentation(
  request: ConversionRequest,
  image?: ImageGeometry,
): Promise<Conversion> {
  const { inputPath, outputPath, labels: naming, maskPlacement: placement } = request
  const { segmentation: read, notes: readNotes } = await readMaskOf(
    inputPath,
    image ? [image] : [],
    { placement },
  )
  const named = { ...read, labels: naming ? nameLabels(read.labels, naming) : read.labels }
  const { segmentation, notes } = image
    ? placeSegmentation(named, image.grid, inputPath)
    : { segmentation: named, notes: [] }
  await writeSegmentation(outputPath, segmentation)
  const losesNames =
    !/\.nrrd$/i.test(outputPath) &&
    named.labels.some(({ name, value }) => name !== unnamedLabel(value))
  return {
    grid: segmentation.grid,
    frames: 1,
    labels: countLabels(segmentation),
    notes: [
      ...readNotes,
      ...notes,
      ...(losesNames ? ['NIfTI keeps no label names; .seg.nrrd does.'] : []),
    ],
  }
}

async function holdsSegmentation(path: string): Promise<boolean> {
  if (!isDicomSource(path)) return listsSegments(readImageHeader(path))
  const { dicomContents } = await import('../../formats/segmentation/read-dicom-segmentation')
  const { segmentationPaths, hasScans } = dicomContents(path)
  return segmentationPaths.length > 0 && !hasScans
}

function oneVolume({ grid, frames }: Series, volume: number, path: string): Series {
  if (volume > frames.length)
    throw new InputError(`${path} has no volume ${volume}. Give 1 to ${frames.length}.`)
  return { grid, frames: [frames[volume - 1]], secondsPerFrame: null }
}

export const convert: Job<ImagingJobs['imaging.convert']> = async (request) => {
  const { inputPath, outputPath, referencePath, image, volume, labels } = request
  if (referencePath) return convertSegmentation(request, (await readScan(referencePath)).geometry)
  if (labels || /\.seg\.nrrd$/i.test(outputPath) || (await holdsSegmentation(inputPath))) {
    return convertSegmentation(request)
  }
  const { series: whole, identifiers, notes: readNotes } = await readScan(inputPath, image)
  const series = volume ? oneVolume(whole, volume, inputPath) : whole
  await writeSeries(outputPath, series)
  const notes =
    identifiers.length > 0
      ? [`The source holds identifiers (${identifiers.join(', ')}), which were not copied.`]
      : []
  return {
    grid: series.grid,
    frames: series.frames.length,
    labels: null,
    notes: [...readNotes, ...notes],
  }
}
