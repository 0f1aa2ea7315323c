import type { viewingCalls } from '../../contract/api/viewing'
import type { Handlers } from '../context'
import { discardDraft, saveDraft, saveVersion } from './edits'
import { thumbnail, viewExam } from './exam'
import { mapsOf, prepare, regionsOf } from './overlays'
import { placeScan } from './placement'
import { checkQuality, saveVerdict, reviewRows } from './review'

export const viewingHandlers: Handlers<typeof viewingCalls> = {
  'viewing.exam': viewExam,
  'viewing.voxels': ({ run, workspace }, { key }) =>
    run('viewing.voxels', { path: workspace().volumePath(key) }),
  'viewing.labels': ({ run, workspace }, { key }) =>
    run('viewing.labels', { path: workspace().volumePath(key) }),
  'viewing.thumbnail': thumbnail,
  'viewing.place': placeScan,
  'viewing.surfaces': ({ run }, drawn) => run('viewing.surfaces', drawn),
  'viewing.outline': ({ run, workspace }, { key }) =>
    run('viewing.outline', { path: workspace().volumePath(key) }),
  'viewing.prepare': prepare,
  'viewing.regions': regionsOf,
  'viewing.maps': mapsOf,
  'viewing.grow': ({ run, workspace }, { key, ...growth }) =>
    run('viewing.grow', { ...growth, path: workspace().volumePath(key) }),
  'viewing.snake': ({ run, workspace }, { key, ...outline }) =>
    run('viewing.snake', { ...outline, path: workspace().volumePath(key) }),
  'viewing.saveDraft': saveDraft,
  'viewing.discardDraft': ({ workspace }, { examId }) => discardDraft(workspace(), examId),
  'viewing.saveVersion': saveVersion,
  'viewing.review': reviewRows,
  'viewing.checkQuality': checkQuality,
  'viewing.judge': saveVerdict,
}
