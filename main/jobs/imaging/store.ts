import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { ImagingJobs, StoreRequest } from '../../contract/jobs/imaging'
import { countLabels, nameLabels } from '../../engine/image/labels'
import type { Voxels } from '../../engine/image/volume'
import { readScan, writeSeries } from '../../formats/image'
import { FileError } from '../../formats/image/file-error'
import { toBytes, voxelTypeOf } from '../../formats/image/voxel-bytes'
import { readSegmentation, writeSegmentation } from '../../formats/segmentation'
import type { Job } from '../job'
import { damageIn } from '../tables/volumes'

/** Names a volume by what it holds, whatever file it came from. */
function volumeKey(description: unknown, frames: readonly Voxels[]): string {
  const hash = createHash('sha256').update(JSON.stringify([description, frames.map(voxelTypeOf)]))
  for (const frame of frames) hash.update(toBytes(frame))
  return hash.digest('hex').slice(0, 32)
}

async function reading<Value>({ shownAs }: StoreRequest, read: Promise<Value>): Promise<Value> {
  try {
    return await read
  } catch (error) {
    throw shownAs && error instanceof FileError ? new FileError(shownAs, error.reason) : error
  }
}

/** Writes a volume unless the workspace has a sound copy, and says whether it did. */
async function keepCopy(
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

export const storeScan: Job<ImagingJobs['imaging.storeScan']> = async (request) => {
  const { series, tags, identifiers } = await reading(
    request,
    readScan(request.sourcePath, request.dicom),
  )
  const { grid, frames, secondsPerFrame } = series
  const key = volumeKey(['scan', grid, secondsPerFrame], frames)
  const wasWritten = await keepCopy(request, key, 'scan', (path) => writeSeries(path, series))
  return { key, wasWritten, grid, frames: frames.length, secondsPerFrame, tags, identifiers }
}

export const storeSegmentation: Job<ImagingJobs['imaging.storeSegmentation']> = async (request) => {
  const read = await reading(request, readSegmentation(request.sourcePath, request.imageGrid))
  const { grid, layers } = read
  const labels = request.naming ? nameLabels(read.labels, request.naming) : read.labels
  const segmentation = { grid, layers, labels }
  const key = volumeKey(['segmentation', grid, labels], layers)
  const wasWritten = await keepCopy(request, key, 'segmentation', (path) =>
    writeSegmentation(path, segmentation),
  )
  return { key, wasWritten, grid, labels: countLabels(segmentation) }
}
