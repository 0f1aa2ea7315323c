import type { JobInput, JobOutput } from '../../contract/jobs'
import { measuredColumns } from '../../engine/study/columns'
import { type MeasuredExam, measureExam } from '../../engine/study/measure-exam'
import { protocolVersions } from '../../engine/study/versions'
import { readAtlas } from '../../formats/atlas'
import { readExam } from './read-exam'

export function describe({ recipe }: JobInput<'studies.describe'>): JobOutput<'studies.describe'> {
  return {
    names: measuredColumns(recipe).map(({ name }) => name),
    versions: protocolVersions(recipe),
  }
}

export async function measure({
  recipe,
  marginMm,
  resourcesPath,
  ...files
}: JobInput<'studies.measure'>): Promise<MeasuredExam> {
  const images = await readExam(recipe, files)
  const atlas = files.prepared.toAtlas ? await readAtlas(resourcesPath) : undefined
  return measureExam(
    recipe,
    { ...images, anatomy: { ...images.anatomy, atlas } },
    { labels: files.exam.sampleLabels, marginMm },
  )
}
