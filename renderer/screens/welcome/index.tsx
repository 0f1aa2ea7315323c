import { FolderOpen, FolderPlus, type LucideIcon, Sparkles, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button as PlainButton } from 'react-aria-components'
import { useAction, useCall, useWork } from '../../api/hooks'
import { newWorkspace, openDemo, openWorkspace } from '../../app/workspace-actions'
import { Button, IconButton } from '../../components/controls/button'
import { Logo } from '../../components/layout/logo'
import { restore } from '../cohort/care-dialog'
import './welcome.css'

const starts: [string, string, LucideIcon, () => Promise<unknown>][] = [
  ['New workspace', 'A folder for your cohorts, masks, runs and models.', FolderPlus, newWorkspace],
  ['Open workspace', 'Carry on with one from this computer or a drive.', FolderOpen, openWorkspace],
  ['Try the demo', 'A whole study of synthetic patients, in about a minute.', Sparkles, openDemo],
]

export function WelcomeScreen({ onHelp }: { onHelp: () => void }): ReactNode {
  const { data: recent = [] } = useCall('shell.recentWorkspaces', {})
  const { data: version } = useCall('shell.version', {})
  const { mutate: run, isPending } = useWork((action: () => Promise<unknown>) => action())
  const { mutate: forget } = useAction('shell.forgetWorkspace')
  return (
    <main className="welcome">
      <header className="row">
        <Logo size={60} />
        <div>
          <h1>Gyrus</h1>
          <p className="muted">
            From brain-tumour MRI to a validated model, on this computer alone.
          </p>
        </div>
      </header>
      <div className="welcome-starts">
        {starts.map(([title, text, Icon, action]) => (
          <PlainButton key={title} isDisabled={isPending} onPress={() => run(action)}>
            <Icon size={22} strokeWidth={1.5} />
            <strong>{title}</strong>
            <span className="muted">{text}</span>
          </PlainButton>
        ))}
      </div>
      {recent.length > 0 && (
        <section className="stack tight">
          <h2 className="eyebrow">Recent</h2>
          <ul className="welcome-recent">
            {recent.map(({ path, name }) => (
              <li key={path} className="row">
                <PlainButton
                  className="row grow"
                  isDisabled={isPending}
                  onPress={() => run(() => openWorkspace(path))}
                >
                  <strong>{name}</strong>
                  <span className="muted truncate">{path}</span>
                </PlainButton>
                <IconButton
                  small
                  icon={X}
                  label={`Forget ${name}`}
                  onPress={() => forget({ path })}
                />
              </li>
            ))}
          </ul>
        </section>
      )}
      <p className="row muted">
        <span className="grow">Version {version}</span>
        <Button small variant="quiet" isDisabled={isPending} onPress={() => run(restore)}>
          Restore a backup…
        </Button>
        <Button small variant="quiet" onPress={onHelp}>
          Help <kbd>F1</kbd>
        </Button>
      </p>
    </main>
  )
}
