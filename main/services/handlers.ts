import type { Api } from '../contract/api'
import type { Calls } from '../contract/api/call'
import { workspaceCalls } from '../contract/api/workspace'
import { cohortCalls } from '../contract/api/cohorts'
import { imagingCalls } from '../contract/api/imaging'
import { featureCalls } from '../contract/api/features'
import { preprocessingCalls } from '../contract/api/preprocessing'
import { analysisCalls } from '../contract/api/analysis'
import { studyCalls } from '../contract/api/studies'
import { modelCalls } from '../contract/api/models'
import { reportCalls } from '../contract/api/reports'
import { viewingCalls } from '../contract/api/viewing'
import { maskCalls } from '../contract/api/masks'
import { segmentingCalls } from '../contract/api/segmenting'
import { clusterCalls } from '../contract/api/cluster'
import { demoCalls } from '../contract/api/demo'
import type { Context, Handlers } from './context'
import { taskHandlers } from './tasks/handlers'

type AnyHandlers = Record<string, (context: Context, input: unknown) => unknown>

/** An area's handlers, which are loaded when one is first called. A command needs few areas. */
function onDemand<Area extends Calls>(
  calls: Area,
  load: () => Promise<Handlers<Area>>,
): Handlers<Area> {
  let loaded: AnyHandlers | undefined
  const handlerOf =
    (name: string) =>
    async (context: Context, input: unknown): Promise<unknown> => {
      loaded ??= (await load()) as AnyHandlers
      return loaded[name](context, input)
    }
  return Object.fromEntries(
    Object.keys(calls).map((name) => [name, handlerOf(name)]),
  ) as Handlers<Area>
}

export const handlers: Handlers<Api> = {
  ...onDemand(workspaceCalls, async () => (await import('./workspace/handlers')).workspaceHandlers),
  ...onDemand(cohortCalls, async () => (await import('./cohorts/handlers')).cohortHandlers),
  ...onDemand(imagingCalls, async () => (await import('./imaging/handlers')).imagingHandlers),
  ...onDemand(featureCalls, async () => (await import('./features/handlers')).featureHandlers),
  ...onDemand(
    preprocessingCalls,
    async () => (await import('./preprocessing/handlers')).preprocessingHandlers,
  ),
  ...onDemand(analysisCalls, async () => (await import('./analysis/handlers')).analysisHandlers),
  ...onDemand(studyCalls, async () => (await import('./studies/handlers')).studyHandlers),
  ...onDemand(modelCalls, async () => (await import('./models/handlers')).modelHandlers),
  ...onDemand(reportCalls, async () => (await import('./reports/handlers')).reportHandlers),
  ...onDemand(viewingCalls, async () => (await import('./viewing/handlers')).viewingHandlers),
  ...onDemand(maskCalls, async () => (await import('./masks/handlers')).maskHandlers),
  ...onDemand(
    segmentingCalls,
    async () => (await import('./segmenting/handlers')).segmentingHandlers,
  ),
  ...onDemand(clusterCalls, async () => (await import('./cluster/handlers')).clusterHandlers),
  ...onDemand(demoCalls, async () => (await import('./demo/handlers')).demoHandlers),
  ...taskHandlers,
}
