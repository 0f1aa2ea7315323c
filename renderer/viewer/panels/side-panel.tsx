import type { ReactNode } from 'react'
import { Notice } from '../../components/feedback/notice'
import { Tabs } from '../../components/layout/tabs'
import { useEditor } from '../editing/editor'
import type { Scene } from '../scene'
import { setView, useView } from '../view'
import { AlignPanel } from './align-panel'
import { OverlayPanel } from './overlay-panel'
import type { PanelProps } from './panel-props'
import { SegmentPanel } from './segment-panel'
import { ViewPanel } from './view-panel'

export function SidePanel({
  scene,
  ...rest
}: Omit<PanelProps, 'scene'> & { scene: Scene | null }): ReactNode {
  const tab = useView(({ tab }) => tab)
  const unsaved = useEditor(({ unsaved }) => unsaved)
  if (!scene) return <aside className="side-panel" />
  const props = { ...rest, scene }
  const saveFirst = <Notice>This works on saved versions. Save or discard your edits first.</Notice>
  return (
    <aside className="side-panel">
      <Tabs
        label="Panels"
        value={tab}
        onChange={(chosen) => setView({ tab: chosen })}
        tabs={[
          { id: 'view', label: 'View', content: <ViewPanel {...props} /> },
          { id: 'segment', label: 'Segment', content: <SegmentPanel {...props} /> },
          {
            id: 'overlay',
            label: 'Overlay',
            content: unsaved ? saveFirst : <OverlayPanel {...props} />,
          },
          { id: 'align', label: 'Align', content: unsaved ? saveFirst : <AlignPanel {...props} /> },
        ]}
      />
    </aside>
  )
}
