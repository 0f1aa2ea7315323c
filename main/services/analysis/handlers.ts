import { basename, join } from 'node:path'
import type { analysisCalls } from '../../contract/api/analysis'
import { InputError } from '../../contract/errors'
import { causeOf } from '../../contract/messages'
import { replaceTogether } from '../../formats/replace-together'
import { withScratchFolder } from '../../formats/scratch-folder'
import type { Handlers } from '../context'
import { writeReport } from '../reports/write-report'
import { analyse } from './analyse'
import { readReportFacts, noteOutdatedFigures } from './results-folder'

/** Shortens paths to file names. Reports are shared, and a folder's name may identify a patient. */
function withoutFolders(note: string, paths: readonly string[]): string {
  return paths.reduce((text, path) => text.split(path).join(basename(path)), note)
}

export const analysisHandlers: Handlers<typeof analysisCalls> = {
  'analysis.train': async (
    context,
    { studyPath, seed, outPath, includeTrainingRows, ...table },
  ) => {
    if ((await readReportFacts(outPath))?.run) {
      throw new InputError(
        `${outPath} holds the results of a run, whose study.yaml and features.csv would not match the new results. Choose another folder, such as ${join(outPath, 'trained')}.`,
      )
    }
    const study = studyPath
      ? await context.run('studies.read', { path: studyPath })
      : { analysis: await context.run('analysis.defaults', null), seed: 1 }
    return withScratchFolder(async (scratchPath) => {
      const datasetPath = join(scratchPath, 'dataset')
      const request = { datasetPath, settings: study.analysis, seed: seed ?? study.seed }
      const { idName, notes, flow } = await context.run('analysis.readTable', { ...request, table })
      for (const note of notes) context.note(note)
      const inputPaths = [table.path, ...table.joinPaths, ...(studyPath ? [studyPath] : [])]
      const trained = await replaceTogether(outPath, async (folderPath) => {
        const { conclusion, model } = await analyse(context, request, {
          folderPath,
          idName,
          source: { table: { ...table, id: idName }, includeTrainingRows },
          endpoints: [],
        })
        await writeReport(context, folderPath, {
          datasetPath,
          source: {
            tableName: basename(table.path),
            target: table.target ?? null,
            flow,
            notes: notes.map((note) => withoutFolders(causeOf(note), inputPaths)),
          },
          inputPaths,
          model,
        })
        return conclusion
      })
      for (const warning of trained.warnings) context.note(warning)
      noteOutdatedFigures(context, outPath)
      return trained
    })
  },
}
