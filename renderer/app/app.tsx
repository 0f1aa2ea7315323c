import { Activity, type ReactNode, useEffect, useState } from 'react'
import type { WorkspaceInfo } from '../../main/contract/api/workspace'
import { useCall, useCommands, useWork } from '../api/hooks'
import { Loading } from '../components/feedback/loaded'
import { Toasts } from '../components/feedback/toasts'
import { WelcomeScreen } from '../screens/welcome'
import { CrashBoundary } from './crash-boundary'
import './frame.css'
import { JobTray } from './job-tray'
import { goTo, type ScreenName, useNavigation } from './navigation'
import { type OnDemand, onDemand } from './on-demand'
import { switchTheme } from './preferences'
import { Rail } from './rail'
import { RemediesElsewhere } from './remedies'
import { closeWorkspace, newWorkspace, openWorkspace } from './workspace-actions'

const screens: Record<ScreenName, OnDemand> = {
  cohort: onDemand(async () => (await import('../screens/cohort')).CohortScreen),
  review: onDemand(async () => (await import('../screens/review')).ReviewScreen),
  study: onDemand(async () => (await import('../screens/study')).StudyScreen),
  results: onDemand(async () => (await import('../screens/results')).ResultsScreen),
  models: onDemand(async () => (await import('../screens/models')).ModelsScreen),
}
const Viewer = onDemand(async () => (await import('../viewer/viewer')).Viewer)
const Help = onDemand(async () => (await import('../screens/help')).Help, null)

/** Preloads the screens while the user chooses a workspace, in the order they will be needed. */
async function loadAhead(): Promise<void> {
  for (const load of [
    screens.cohort.preload,
    screens.review.preload,
    Viewer.preload,
    async () => (await import('../viewer/drawing/warm-up')).warmUp(),
    screens.results.preload,
    screens.study.preload,
  ]) {
    await new Promise((resolve) => requestIdleCallback(resolve))
    await load()
  }
}

function Workbench({
  workspace,
  onHelp,
}: {
  workspace: WorkspaceInfo
  onHelp: () => void
}): ReactNode {
  const { screen, viewing } = useNavigation()
  const [visited, setVisited] = useState([screen])
  if (!visited.includes(screen)) setVisited([...visited, screen])
  useCommands({
    import: () => goTo('cohort', { importAsked: true }),
    ...Object.fromEntries(Object.keys(screens).map((id) => [id, () => goTo(id as ScreenName)])),
  })
  // A hidden screen keeps its state, such as an unfinished study, a filter or a selection.
  return (
    <div className="workbench">
      <Rail workspace={workspace} onHelp={onHelp} />
      <main>
        {visited.map((name) => {
          const Screen = screens[name]
          return (
            <Activity key={name} mode={name === screen && !viewing ? 'visible' : 'hidden'}>
              <CrashBoundary>
                <Screen />
              </CrashBoundary>
            </Activity>
          )
        })}
        {viewing && (
          <CrashBoundary>
            <Viewer key={JSON.stringify(viewing)} target={viewing} />
          </CrashBoundary>
        )}
      </main>
    </div>
  )
}

export function App(): ReactNode {
  const { data: workspace, isPending } = useCall('workspace.current', {})
  const [helpShown, setHelpShown] = useState(false)
  const { mutate: run } = useWork((action: () => Promise<void>) => action())
  useEffect(() => void loadAhead(), [])
  const showHelp = (): void => setHelpShown(true)
  useCommands({
    newWorkspace: () => run(newWorkspace),
    openWorkspace: () => run(openWorkspace),
    closeWorkspace: () => run(closeWorkspace),
    theme: switchTheme,
    help: showHelp,
  })
  return (
    <RemediesElsewhere>
      <div className="app">
        {workspace ? (
          <Workbench key={workspace.path} workspace={workspace} onHelp={showHelp} />
        ) : isPending ? (
          <Loading />
        ) : (
          <WelcomeScreen onHelp={showHelp} />
        )}
        <Toasts />
        <JobTray />
        {helpShown && <Help hasWorkspace={!!workspace} onClose={() => setHelpShown(false)} />}
      </div>
    </RemediesElsewhere>
  )
}
