import { type ConversionRequest, dicomNamesPatientNote } from '../../contract/api/imaging'
import { InputError } from '../../contract/errors'
import type { Conversion } from '../../contract/images'
import type { ImagingJobs } from '../../contract/jobs/imaging'
import { countLabels, nameLabels, unnamedLabel } from '../../engine/image/labels'
import type { ImageGeometry } from '../../engine/image/mask-grid'
import { placeSegmentation } from '../../engine/image/place'
import type { Segmentation, Series } from '../../engine/image/volume'
import { readScan, writeSeries } from '../../formats/image'
import { isDicomSource, readImageHeader } from '../../formats/image/read-image-file'
import { readMaskOf, writeSegmentation } from '../../formats/segmentation'
import { listsSegments } from '../../formats/segmentation/slicer-segments'
import type { Job } from '../job'

/** The input with its labels named, on the image's grid if there is one. */
async function readPlaced(
  { inputPath, labels: naming, maskPlacement: placement }: ConversionRequest,
  image?: ImageGeometry,
): Promise<{ segmentation: Segmentation; notes: readonly string[] }> {
  const { segmentation: read, notes } = await readMaskOf(inputPath, image ? [image] : [], {
    placement,
  })
  const named = { ...read, labels: naming ? nameLabels(read.labels, naming) : read.labels }
  const placed = image
    ? placeSegmentation(named, image.grid, inputPath)
    : { segmentation: named, notes: [] }
  return { segmentation: placed.segmentation, notes: [...notes, ...placed.notes] }
}

function converted(segmentation: Segmentation, notes: readonly string[]): Conversion {
  return { grid: segmentation.grid, frames: 1, labels: countLabels(segmentation), notes }
}

async function convertSegmentation(
  request: ConversionRequest,
  image?: ImageGeometry,
): Promise<Conversion> {
  const { segmentation, notes } = await readPlaced(request, image)
  await writeSegmentation(request.outputPath, segmentation)
  const losesNames =
    !/\.nrrd$/i.test(request.outputPath) &&
    segmentation.labels.some(({ name, value }) => name !== unnamedLabel(value))
  return converted(
    segmentation,
    losesNames ? [...notes, 'NIfTI keeps no label names; .seg.nrrd does.'] : notes,
  )
}

async function convertToDicom(request: ConversionRequest): Promise<Conversion> {
  const { outputPath, referencePath, image, format = 'dicom-seg' } = request
  if (!/\.dcm$/i.test(outputPath))
    throw new InputError(`${outputPath} would be a DICOM file. End the name in .dcm.`)
  if (!referencePath || !isDicomSource(referencePath)) {
    throw new InputError(
      'Only masks are written as DICOM, and each must refer to the DICOM series that it was drawn on.',
      {
        action: "Give that series' folder",
        setting: 'referencePath',
      },
    )
  }
  const { findImage } = await import('../../formats/dicom/read-dicom')
  const { writeDicomSegmentation } =
    await import('../../formats/segmentation/write-dicom-segmentation')
  const series = findImage(referencePath, image)
  const { segmentation, notes } = await readPlaced(request, series)
  await writeDicomSegmentation(outputPath, segmentation, series, format)
  return converted(segmentation, [...notes, dicomNamesPatientNote])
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
  if (request.format || /\.dcm$/i.test(outputPath)) return convertToDicom(request)
  if (referencePath)
    return convertSegmentation(request, (await readScan(referencePath, image)).geometry)
  if (labels || /\.seg\.nrrd$/i.test(outputPath) || (await holdsSegmentation(inputPath))) {
    return convertSegmentation(request)
  }
  const { series: whole, identifiers, notes: readNotes } = await readScan(inputPath, image)
  const chosen = volume ? oneVolume(whole, volume, inputPath) : whole
  const series = request.deface
    ? await (await import('./deface')).withoutFace(chosen, request.resourcesPath, inputPath)
    : chosen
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
