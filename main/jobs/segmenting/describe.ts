import type { SegmenterFile, SegmentingJobs } from '../../contract/jobs/segmenting'
import { shippedSegmenter } from '../../contract/segmenting'
import { readSegmenter } from '../../formats/segmenter'
import { shippedSegmenterPath } from '../../formats/segmenter/shipped'
import type { Job } from '../job'

export async function describe({ path }: { path: string }): Promise<SegmenterFile> {
  const { fingerprint, segmenter } = await readSegmenter(path)
  const { name, notice, sequences, labels, training, validation } = segmenter
  const { patientCount, base } = training
  const id = `${name.replace(/[^\p{L}\p{N}_.]+/gu, '-').slice(0, 60)}-${fingerprint.slice(0, 6)}`
  return { id, path, fingerprint, notice, sequences, labels, patientCount, base, validation }
}

export const describeShipped: Job<SegmentingJobs['segmenting.describeShipped']> = async ({
  resourcesPath,
  sequences,
}) => {
  const path = shippedSegmenterPath(resourcesPath, sequences)
  return path === null ? null : { ...(await describe({ path })), id: shippedSegmenter }
}
