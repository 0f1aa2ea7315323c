import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { bValuesTag } from '../../contract/cohort'
import type { JobInput } from '../../contract/jobs'
import type { ImagingJobs, StoredVolume, StoreRequest } from '../../contract/jobs/imaging'
import { sameGrid } from '../../engine/image/geometry'
import { countLabels } from '../../engine/image/labels'
import { displacedFrom } from '../../engine/image/mask-grid'
import { placeSegmentation } from '../../engine/image/place'
import type { Segmentation, Series, Voxels } from '../../engine/image/volume'
import { labelMask } from '../../engine/regions/sets'
import { readScan, readSeries, writeSeries } from '../../formats/image'
import { bValuesBeside } from '../../formats/image/b-values'
import { FileError } from '../../formats/image/file-error'
import { isDicomSource } from '../../formats/image/read-image-file'
import { toBytes, voxelTypeOf } from '../../formats/image/voxel-bytes'
import { readMaskOf, readSegmentation, writeSegmentation } from '../../formats/segmentation'
import type { Job } from '../job'
import { damageIn } from '../tables/volumes'

/** A hash of a volume's contents, independent of the file that it came from. */
function volumeKey(description: unknown, frames: readonly Voxels[]): string {
  const hash = createHash('sha256').update(JSON.stringify([description, frames.map(voxelTypeOf)]))
  for (const frame of frames) hash.update(toBytes(frame))
  return hash.digest('hex').slice(0, 32)
}

async function withShownName<Value>(
  { shownAs }: StoreRequest,
  read: Promise<Value>,
): Promise<Value> {
  try {
    return await read
  } catch (error) {
    throw shownAs && error instanceof FileError ? new FileError(shownAs, error.reason) : error
  }
}

/** Writes a volume unless the workspace has an undamaged copy. Returns whether it wrote. */
async function storeUnlessPresent(
  { volumesPath }: StoreRequest,
  key: string,
  kind: 'scan' | 'segmentation',
  write: (path: string) => Promise<void>,
): Promise<boolean> {
  if (volumesPath === undefined) return false
  const path = join(volumesPath, `${key}.nrrd`)
  if (existsSync(path) && (await damageIn({ path, kind })) === null) return false
  await write(path)
  return true
}

async function storeSeries(request: StoreRequest, series: Series): Promise<StoredVolume> {
  const key = volumeKey(['scan', series.grid, series.secondsPerFrame], series.frames)
  return {
    key,
    wasWritten: await storeUnlessPresent(request, key, 'scan', (path) => writeSeries(path, series)),
  }
}

export const storeScan: Job<ImagingJobs['imaging.storeScan']> = async (request) => {
  const { series, ...source } = await withShownName(
    request,
    readScan(request.sourcePath, request.dicom),
  )
  const { frames, secondsPerFrame } = series
  const bValues =
    frames.length > 1 &&
    (await withShownName(request, bValuesBeside(request.sourcePath, frames.length)))
  return {
    ...(await storeSeries(request, series)),
    frames: frames.length,
    secondsPerFrame,
    ...source,
    ...(bValues && { tags: { ...source.tags, [bValuesTag]: bValues.join(' ') } }),
  }
}

export const defaceScan: Job<ImagingJobs['imaging.defaceScan']> = async (request) => {
  const { withoutFace } = await import('./deface')
  const kept = []
  for (const path of request.keptPaths) kept.push(labelMask(await readSegmentation(path)))
  const series = await withoutFace(
    await readSeries(request.sourcePath),
    request.resourcesPath,
    'The scan',
    kept,
  )
  return (await storeSeries(request, series)).key
}

/**
 * Reads a mask. If its position was in doubt and the user chose to trust its header, it is
 * resampled to its scan's grid.
 */
async function readPlacedMask(
  request: JobInput<'imaging.storeSegmentation'>,
): Promise<{ segmentation: Segmentation; notes: string[] }> {
  const { sourcePath, scans = [], imageGrid, placement, shownAs = 'The mask' } = request
  const drawnOn =
    imageGrid && isDicomSource(sourcePath)
      ? [scans.find(({ grid }) => sameGrid(grid, imageGrid)) ?? { grid: imageGrid }]
      : scans
  const read = await readMaskOf(sourcePath, drawnOn, { placement }, shownAs)
  const grid = displacedFrom(read.segmentation.grid, scans)
  if (!grid) return read
  const { segmentation, notes } = placeSegmentation(read.segmentation, grid, shownAs)
  return { segmentation, notes: [...read.notes, ...notes] }
}

export const storeSegmentation: Job<ImagingJobs['imaging.storeSegmentation']> = async (request) => {
  const { segmentation, notes } = await withShownName(request, readPlacedMask(request))
  const { grid, layers, labels } = segmentation
  const key = volumeKey(['segmentation', grid, labels], layers)
  const wasWritten = await storeUnlessPresent(request, key, 'segmentation', (path) =>
    writeSegmentation(path, segmentation),
  )
  return { key, wasWritten, grid, labels: countLabels(segmentation), notes }
}
