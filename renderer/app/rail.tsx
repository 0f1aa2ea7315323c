import {
  Boxes,
  ChartSpline,
  CircleHelp,
  FlaskConical,
  FolderOpen,
  type LucideIcon,
  Moon,
  ScanEye,
  Sun,
  Users,
} from 'lucide-react'
import type { ReactNode } from 'react'
import { Button as PlainButton } from 'react-aria-components'
import type { WorkspaceInfo } from '../../main/contract/api/workspace'
import { commands } from '../../main/contract/commands'
import { useWork } from '../api/hooks'
import { invoke } from '../api/invoke'
import { IconButton } from '../components/controls/button'
import { Logo } from '../components/layout/logo'
import { Menu } from '../components/controls/menu'
import { goTo, type ScreenName, useNavigation } from './navigation'
import { switchTheme, usePreferences } from './preferences'
import { closeWorkspace, newWorkspace, openWorkspace } from './workspace-actions'

const steps: [ScreenName, LucideIcon][] = [
  ['cohort', Users],
  ['review', ScanEye],
  ['study', FlaskConical],
  ['results', ChartSpline],
  ['models', Boxes],
]

export function Rail({
  workspace,
  onHelp,
}: {
  workspace: WorkspaceInfo
  onHelp: () => void
}): ReactNode {
  const current = useNavigation(({ screen }) => screen)
  const theme = usePreferences(({ theme }) => theme)
  const { mutate: run } = useWork((action: () => Promise<void>) => action())
  const reveal = (): Promise<void> => invoke('shell.showInFolder', { path: workspace.path })
  return (
    <nav className="rail" aria-label="Steps of a study">
      <Logo size={30} />
      {steps.map(([screen, Icon]) => (
        <PlainButton
          key={screen}
          className="rail-step"
          aria-current={screen === current ? 'page' : undefined}
          onPress={() => goTo(screen)}
        >
          <Icon size={20} strokeWidth={1.6} />
          {commands[screen].label}
        </PlainButton>
      ))}
      <span className="grow" />
      <Menu
        items={[
          { label: `Show “${workspace.name}” in its folder`, onAction: () => run(reveal) },
          { label: commands.openWorkspace.label, onAction: () => run(openWorkspace) },
          { label: commands.newWorkspace.label, onAction: () => run(newWorkspace) },
          { label: commands.closeWorkspace.label, onAction: () => run(closeWorkspace) },
        ]}
      >
        <IconButton icon={FolderOpen} label="Workspace" />
      </Menu>
      <IconButton icon={theme === 'dark' ? Sun : Moon} label="Switch theme" onPress={switchTheme} />
      <IconButton icon={CircleHelp} label="Help" shortcut="F1" onPress={onHelp} />
    </nav>
  )
}
