import type { LucideIcon } from 'lucide-react'
import type { Vec3 } from '../../main/engine/image/volume'
import type { Point } from './drawing/pen'
import type { PaneGeometry } from './pane-geometry'
import type { Picture } from './picture'
import type { Scene } from './scene'
import { setView, type Sketch, useView } from './view'

export interface PaneContext {
  readonly scene: Scene
  readonly picture: Picture
  readonly pane: PaneGeometry
}

export interface Gesture extends PaneContext {
  readonly point: Point
  /** On the slice. */
  readonly pointMm: Vec3
  /** Alt is held, which makes a tool erase. */
  readonly erasing: boolean
}

/** What a tool does between a press and its release. */
export interface Drag {
  readonly move?: (gesture: Gesture) => void
  readonly release?: () => void
}

export interface Tool {
  readonly label: string
  readonly key: string
  readonly icon: LucideIcon
  readonly help: string
  readonly edits?: boolean
  readonly press: (gesture: Gesture) => Drag
  /** Called when the tool is selected, after any mask that it edits has opened. */
  readonly onSelected?: () => void
  /** On Enter or a double click. */
  readonly finish?: (gesture: Omit<Gesture, 'point' | 'pointMm'>) => void
}

export function setSketch(
  { plane, z }: PaneGeometry,
  shape: Sketch['shape'],
  pointsMm: readonly Vec3[],
): void {
  setView({ sketch: { shape, plane, z, pointsMm } })
}

/** The points of what is being drawn, if it has that shape and lies on the pane's slice. */
export function sketchOn({ plane, z }: PaneGeometry, shape: Sketch['shape']): readonly Vec3[] {
  const { sketch } = useView.getState()
  return sketch?.shape === shape && sketch.plane === plane && sketch.z === z ? sketch.pointsMm : []
}
