import type { preprocessingCalls } from '../../contract/api/preprocessing'
import { InputError } from '../../contract/errors'
import type { FileReport } from '../../contract/jobs/preprocessing'
import { listQuality, saveAdjustment } from '../../store/queries/quality'
import type { Context, Handlers } from '../context'

function tell({ note }: Context, { notes, findings }: FileReport): void {
  for (const message of notes) note(message)
  for (const { concern, summary } of findings) {
    note(concern >= 1 ? `Look at the result. ${summary}` : summary)
  }
}

export const preprocessingHandlers: Handlers<typeof preprocessingCalls> = {
  'preprocessing.register': async (context, input) => {
    const report = await context.run('preprocessing.registerFile', input)
    tell(context, report)
    return report.transform
  },
  'preprocessing.n4': async (context, input) => {
    tell(context, await context.run('preprocessing.correctFile', input))
  },
  'preprocessing.strip': async (context, input) => {
    const { resourcesPath } = context.session
    tell(context, await context.run('preprocessing.stripFile', { ...input, resourcesPath }))
  },
  'preprocessing.quality': (context, filter) => listQuality(context.workspace().db, filter),
  'preprocessing.adjust': async (context, { examId, sequence, adjustment }) => {
    if (!(await saveAdjustment(context.workspace().db, examId, sequence, adjustment))) {
      throw new InputError(`This exam has no ${sequence} scan.`)
    }
  },
}
