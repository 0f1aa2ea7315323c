import { join } from 'node:path'
import type { SegmenterSettings } from '../../contract/api/segmenting'
import { InputError } from '../../contract/errors'
import { groupBy } from '../../rules/group-by'
import type { Segmenting } from '../../contract/segmenting'
import { withScratchFolder } from '../../formats/scratch-folder'
import type { Context } from '../context'
import { eachCase } from '../each-case'
import { readManifest } from '../masks/manifest'
import { fileExam, fileStorage } from './file-storage'
import { chooseSegmenter } from './library'
import { summariseSegmentedExams, readingFinder, segmentExam } from './segment-exam'

/** Refuses at once a folder that cannot take a mask for each exam. */
export async function checkMaskFolder(
  context: Context,
  folderPath: string,
  exams: readonly { readonly subject: string; readonly maskName: string }[],
  inputPaths: readonly string[],
): Promise<void> {
  for (const same of groupBy(exams, ({ maskName }) => maskName.toLowerCase()).values()) {
    if (same.length === 1) continue
    throw new InputError(
      `${same[0].subject} and ${same[1].subject} would both be saved as ${same[0].maskName}. Give one of them another id.`,
    )
  }
  const paths = exams.map(({ maskName }) => join(folderPath, maskName))
  await context.run('segmenting.checkOutputs', { folderPath, paths, inputPaths })
}

/** If no exam has the scans that the segmenter needs, report that once and not for each exam. */
export async function requireAnyReadable(readings: readonly Promise<unknown>[]): Promise<void> {
  const settled = await Promise.allSettled(readings)
  const first = settled.at(0)
  if (first?.status === 'rejected' && settled.every(({ status }) => status === 'rejected'))
    throw first.reason
}

export async function segmentManifest(
  context: Context,
  { path, outPath, ...settings }: SegmenterSettings & { path: string; outPath: string },
): Promise<Segmenting> {
  const exams = await readManifest(context, path)
  const chosen = await chooseSegmenter(context, settings)
  const sources = exams.flatMap(({ scans, masks }) => [...scans, ...masks].map((own) => own.path))
  await checkMaskFolder(context, outPath, exams, sources)
  const readingOf = readingFinder(context, chosen, settings.sequenceNames)
  await requireAnyReadable(exams.map((exam) => readingOf(fileExam(exam))))
  const results = await withScratchFolder((folder) =>
    eachCase(
      context,
      'Segmenting',
      exams,
      ({ subject }) => subject,
      async (listed) => {
        const [exam, maskPath] = [fileExam(listed), join(outPath, listed.maskName)]
        const reading = await readingOf(exam)
        const mask = await segmentExam(context, fileStorage(folder), exam, reading, maskPath)
        return { subject: exam.subject, reading, mask, path: maskPath }
      },
    ),
  )
  const finished = results.flatMap(({ value }) => value ?? [])
  return { reader: chosen.id, exams: summariseSegmentedExams(context, chosen, finished) }
}
