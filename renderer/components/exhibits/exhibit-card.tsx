import { Download } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Exhibit } from '../../../main/report/figures/figure'
import { useWork } from '../../api/hooks'
import { IconButton } from '../controls/button'
import { chooseSavePath } from '../files/file-dialogs'
import { Menu } from '../controls/menu'
import { showDone } from '../feedback/toasts'
import './exhibits.css'

interface ExhibitCardProps {
  readonly exhibit: Exhibit
  readonly extensions: readonly string[]
  readonly save?: (outPath: string) => Promise<unknown>
  readonly wide?: boolean
  readonly children: ReactNode
}

export function ExhibitCard({
  exhibit: { id, title, caption },
  extensions,
  save,
  wide,
  children,
}: ExhibitCardProps): ReactNode {
  const { mutate } = useWork(async (extension: string) => {
    const outPath = await chooseSavePath('Save', id, extension)
    if (!outPath) return
    await save?.(outPath)
    showDone(`Saved ${outPath}.`)
  })
  return (
    <figure className={`panel stack exhibit ${wide ? 'wide' : ''}`} aria-label={title}>
      <div className="row">
        <h3 className="grow">{title}</h3>
        {save && (
          <Menu
            items={extensions.map((extension) => ({
              label: `Save as ${extension.toUpperCase()}…`,
              onAction: () => mutate(extension),
            }))}
          >
            <IconButton small icon={Download} label={`Save ${title}`} />
          </Menu>
        )}
      </div>
      {children}
      <figcaption className="field-help selectable">{caption}</figcaption>
    </figure>
  )
}
