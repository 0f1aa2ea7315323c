import type * as z from 'zod'
import type { OutputOf } from './call'
import { workspaceCalls } from './workspace'
import { cohortCalls } from './cohorts'
import { imagingCalls } from './imaging'
import { featureCalls } from './features'
import { preprocessingCalls } from './preprocessing'
import { analysisCalls } from './analysis'
import { studyCalls } from './studies'
import { modelCalls } from './models'
import { reportCalls } from './reports'
import { viewingCalls } from './viewing'
import { maskCalls } from './masks'
import { segmentingCalls } from './segmenting'
import { clusterCalls } from './cluster'
import { demoCalls } from './demo'
import { taskCalls } from './tasks'

export const api = {
  ...workspaceCalls,
  ...cohortCalls,
  ...imagingCalls,
  ...featureCalls,
  ...preprocessingCalls,
  ...analysisCalls,
  ...studyCalls,
  ...modelCalls,
  ...reportCalls,
  ...viewingCalls,
  ...maskCalls,
  ...segmentingCalls,
  ...clusterCalls,
  ...demoCalls,
  ...taskCalls,
}

export type Api = typeof api
export type CallName = keyof Api
export type CallInput<Name extends CallName> = z.input<Api[Name]['input']>
export type CallOutput<Name extends CallName> = OutputOf<Api[Name]>

/** How the window and the command line call the services. */
export type Invoke<Served extends CallName = CallName> = <Name extends Served>(
  name: Name,
  input: CallInput<Name>,
) => Promise<CallOutput<Name>>
