import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { analysisCalls } from '../../contract/api/analysis'
import { analysisSettings } from '../../contract/results'
import type { Handlers } from '../context'
import { analyse } from './analyse'
import { prepareResultsFolder, writeResults } from './write-results'

export const analysisHandlers: Handlers<typeof analysisCalls> = {
  'analysis.train': async (context, { studyPath, seed, outPath, ...table }) => {
    const study = studyPath
      ? await context.run('studies.read', { path: studyPath })
      : { analysis: analysisSettings.parse({}), seed: 1 }
    const scratchPath = await mkdtemp(join(tmpdir(), 'gyrus-'))
    try {
      const datasetPath = join(scratchPath, 'dataset')
      const notes = await context.run('analysis.readTable', {
        table,
        subgroups: study.analysis.subgroups,
        datasetPath,
      })
      for (const note of notes) context.note(note)
      await prepareResultsFolder(outPath, [
        table.path,
        ...table.joinPaths,
        ...(studyPath ? [studyPath] : []),
      ])
      const analysed = await analyse(context, datasetPath, study.analysis, seed ?? study.seed)
      await writeResults(context, outPath, analysed, table.id)
      for (const warning of analysed.results.warnings) context.note(warning)
      return analysed.results
    } finally {
      await rm(scratchPath, { recursive: true, force: true })
    }
  },
}
