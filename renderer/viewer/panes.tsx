import type { ReactNode, Ref } from 'react'
import type { ViewedExam } from '../../main/contract/viewing'
import { planes } from '../../main/engine/image/orient'
import type { Scene } from './scene'
import { SlicePane } from './slice-pane'
import { SurfacePane } from './surface-pane'
import { useView } from './view'

interface PanesProps {
  readonly viewed: ViewedExam
  readonly scene: Scene
  readonly ref: Ref<HTMLDivElement>
}

export function Panes({ viewed, scene, ref }: PanesProps): ReactNode {
  const { layout, plane, overlays } = useView()
  const outlineKey = overlays?.prepared.brainKey ?? viewed.exam.brainMask?.key ?? scene.frame.key
  const slices =
    layout === 'planes'
      ? planes.map((each) => ({ id: each, picture: scene.main, plane: each }))
      : layout === 'single'
        ? [{ id: plane, picture: scene.main, plane }]
        : scene.pictures.map((picture) => ({ id: `of ${picture.name}`, picture, plane }))
  const columns = layout === 'planes' ? 2 : Math.ceil(Math.sqrt(slices.length))
  return (
    <div ref={ref} className="panes" style={{ gridTemplateColumns: `repeat(${columns}, 1fr)` }}>
      {slices.map(({ id, ...slice }) => (
        <SlicePane key={id} scene={scene} {...slice} />
      ))}
      {layout === 'planes' && <SurfacePane scene={scene} outlineKey={outlineKey} />}
    </div>
  )
}
