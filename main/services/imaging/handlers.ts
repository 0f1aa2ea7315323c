import type { imagingCalls } from '../../contract/api/imaging'
import { saveSetting } from '../../store/queries/settings'
import type { Handlers } from '../context'
import { importFolder, previewFolderImport } from '../import/import-folder'
import { requireWritable } from '../workspace/opening'
import { forgetFolderScan, previewFolder, thumbnailOf } from './preview-folder'
import { givenRules, rulesSetting, storedRules } from './sequence-rules'

export const imagingHandlers: Handlers<typeof imagingCalls> = {
  'imaging.convert': async (context, request) => {
    const conversion = await context.run('imaging.convert', {
      ...request,
      resourcesPath: context.session.resourcesPath,
    })
    conversion.notes.forEach(context.note)
    return conversion
  },
  'imaging.scanFolder': (context, options) => {
    forgetFolderScan(context)
    return previewFolder(context, options)
  },
  'imaging.previewFolder': previewFolder,
  'imaging.thumbnail': (context, { image }) => thumbnailOf(context, image),
  'imaging.previewImport': previewFolderImport,
  'imaging.importFolder': importFolder,
  'imaging.sequenceRules': storedRules,
  'imaging.saveSequenceRules': async (context, given) =>
    saveSetting(requireWritable(context).db, rulesSetting, await givenRules(context, given)),
}
