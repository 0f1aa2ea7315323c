import {
  Activity,
  type ComponentType,
  lazy,
  type ReactNode,
  Suspense,
  useEffect,
  useState,
} from 'react'
import type { WorkspaceInfo } from '../../main/contract/api/workspace'
import { useCall, useCommands, useWork } from '../api/hooks'
import { Loading } from '../components/loaded'
import { Toasts } from '../components/toasts'
import { WelcomeScreen } from '../screens/welcome'
import { warmUp } from '../viewer/drawing/warm-up'
import { Viewer } from '../viewer/viewer'
import { CrashBoundary } from './crash-boundary'
import './frame.css'
import { JobTray } from './job-tray'
import { goTo, type ScreenName, useNavigation } from './navigation'
import { switchTheme } from './preferences'
import { Rail } from './rail'
import { closeWorkspace, newWorkspace, openWorkspace } from './workspace-actions'

const screens: Record<ScreenName, ComponentType> = {
  cohort: lazy(async () => ({ default: (await import('../screens/cohort')).CohortScreen })),
  review: lazy(async () => ({ default: (await import('../screens/review')).ReviewScreen })),
  study: lazy(async () => ({ default: (await import('../screens/study')).StudyScreen })),
  results: lazy(async () => ({ default: (await import('../screens/results')).ResultsScreen })),
  models: lazy(async () => ({ default: (await import('../screens/models')).ModelsScreen })),
}
const Help = lazy(async () => ({ default: (await import('../screens/help')).Help }))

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
  useEffect(() => {
    const idle = requestIdleCallback(warmUp)
    return () => cancelIdleCallback(idle)
  }, [])
  useCommands({
    import: () => goTo('cohort', { importAsked: true }),
    ...Object.fromEntries(Object.keys(screens).map((id) => [id, () => goTo(id as ScreenName)])),
  })
  // A screen that is left keeps its state: a half-made study, a filter, a selection.
  return (
    <div className="workbench">
      <Rail workspace={workspace} onHelp={onHelp} />
      <main>
        {visited.map((name) => {
          const Screen = screens[name]
          return (
            <Activity key={name} mode={name === screen && !viewing ? 'visible' : 'hidden'}>
              <CrashBoundary>
                <Suspense fallback={<Loading />}>
                  <Screen />
                </Suspense>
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
  const showHelp = (): void => setHelpShown(true)
  useCommands({
    newWorkspace: () => run(newWorkspace),
    openWorkspace: () => run(openWorkspace),
    closeWorkspace: () => run(closeWorkspace),
    theme: switchTheme,
    help: showHelp,
  })
  return (
    <div className="app">
      {workspace ? (
        <Workbench key={workspace.path} workspace={workspace} onHelp={showHelp} />
      ) : isPending ? (
        <Loading />
      ) : (
        <WelcomeScreen onHelp={showHelp} />
      )}
      <JobTray />
      <Toasts />
      <Suspense>{helpShown && <Help onClose={() => setHelpShown(false)} />}</Suspense>
    </div>
  )
}
