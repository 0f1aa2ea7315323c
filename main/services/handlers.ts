import type { Api } from '../contract/api'
import type { Handlers } from './context'
import { workspaceHandlers } from './workspace/handlers'
import { cohortHandlers } from './cohorts/handlers'
import { imagingHandlers } from './imaging/handlers'
import { featureHandlers } from './features/handlers'
import { preprocessingHandlers } from './preprocessing/handlers'
import { analysisHandlers } from './analysis/handlers'
import { studyHandlers } from './studies/handlers'
import { modelHandlers } from './models/handlers'
import { reportHandlers } from './reports/handlers'
import { viewingHandlers } from './viewing/handlers'
import { maskHandlers } from './masks/handlers'
import { segmentingHandlers } from './segmenting/handlers'
import { clusterHandlers } from './cluster/handlers'
import { demoHandlers } from './demo/handlers'
import { taskHandlers } from './tasks/handlers'

export const handlers: Handlers<Api> = {
  ...workspaceHandlers,
  ...cohortHandlers,
  ...imagingHandlers,
  ...featureHandlers,
  ...preprocessingHandlers,
  ...analysisHandlers,
  ...studyHandlers,
  ...modelHandlers,
  ...reportHandlers,
  ...viewingHandlers,
  ...maskHandlers,
  ...segmentingHandlers,
  ...clusterHandlers,
  ...demoHandlers,
  ...taskHandlers,
}
