import { join } from 'node:path'
import type { FeatureJobs } from '../../contract/jobs/features'
import { featureMaps, mapNames } from '../../engine/features/maps'
import { writeVolume } from '../../formats/image'
import type { Job } from '../job'
import { refuseToOverwrite } from '../../formats/refuse-to-overwrite'
import { withCasePaths, readCase } from './read-case'
import { requireWritable } from './require-writable'

export const maps: Job<FeatureJobs['features.maps']> = async (
  { params, outPath, ...subject },
  progress,
) => {
  requireWritable(outPath)
  const paths = mapNames(params.settings).map((name) => join(outPath, `${name}.nii.gz`))
  refuseToOverwrite(paths, [subject.imagePath, subject.maskPath, subject.brainPath])
  const { notes, ...input } = await readCase(subject, params)
  const mapNotes: string[] = []
  let done = 0
  progress(done, paths.length)
  try {
    for (const { volume } of featureMaps(input, params.settings, mapNotes)) {
      await writeVolume(paths[done], volume)
      progress(++done, paths.length)
    }
  } catch (error) {
    throw withCasePaths(error, subject)
  }
  return { paths, notes: [...notes, ...mapNotes] }
}
