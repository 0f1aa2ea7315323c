import { readFile } from 'node:fs/promises'
import type { segmentingCalls } from '../../contract/api/segmenting'
import { writeAtomically } from '../../formats/write-atomically'
import { deleteSegmenter, listSegmenters } from '../../store/queries/segmenters'
import type { Handlers } from '../context'
import { remove } from '../workspace/files'
import { requireWritable } from '../workspace/opening'
import { chooseSegmenter, fullFile, keepSegmenter, storedSegmenter, summaryOf } from './library'
import { prepareCorrection, scribble } from './scribbles'
import { segmentCohort } from './segment-cohort'
import { segmentManifest } from './segment-manifest'
import { trainSegmenter } from './train'

export const segmentingHandlers: Handlers<typeof segmentingCalls> = {
  'segmenting.manifest': segmentManifest,
  'segmenting.cohort': segmentCohort,
  'segmenting.prepareScribbles': async (context, target) => {
    await prepareCorrection(context, target)
  },
  'segmenting.scribble': scribble,

  'segmenters.list': async (context) => {
    const shipped = await fullFile(context, await chooseSegmenter(context, {}))
    const { workspace } = context.session
    return [summaryOf(shipped), ...(workspace ? await listSegmenters(workspace.db) : [])]
  },
  'segmenters.inspect': async (context, choice) =>
    summaryOf(await fullFile(context, await chooseSegmenter(context, choice))),
  'segmenters.import': async (context, { path }) =>
    summaryOf(await keepSegmenter(context, await context.run('segmenting.describe', { path }))),
  'segmenters.export': async (context, { id, outPath }) => {
    const { path } = await storedSegmenter(context, id)
    await writeAtomically(outPath, await readFile(path))
  },
  'segmenters.delete': async (context, { id }) => {
    const { path } = await storedSegmenter(context, id)
    await deleteSegmenter(requireWritable(context).db, id)
    await remove(path)
  },
  'segmenters.train': trainSegmenter,
}
