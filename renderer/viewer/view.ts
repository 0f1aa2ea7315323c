import type * as z from 'zod'
import { create } from 'zustand'
import type { adjustment, PreparedExam } from '../../main/contract/preprocessing'
import type { Overlays } from '../../main/contract/viewing'
import type { Range } from '../../main/engine/editing/appearance'
import type { Plane } from '../../main/engine/image/orient'
import { along } from '../../main/engine/editing/vectors'
import type { Mask, Vec3 } from '../../main/engine/image/volume'

// prettier-ignore
export type ToolId =
  | 'cursor' | 'window' | 'pan' | 'ruler' | 'brush' | 'eraser' | 'polygon' | 'snake' | 'threshold' | 'grow' | 'diameters' | 'move' | 'scribble'

/** A line, an outline or a ball that is being drawn on one slice. */
export interface Sketch {
  readonly shape: 'ruler' | 'outline' | 'ball'
  readonly plane: Plane
  readonly z: number
  readonly pointsMm: readonly Vec3[]
}

/** One scan laid over the reference, to judge and correct its registration. */
export interface Comparison {
  readonly prepared: PreparedExam
  readonly sequence: string
  readonly mode: 'blend' | 'checkerboard' | 'colours'
  readonly mix: number
  readonly adjustment: z.output<typeof adjustment>
  /** The correction that is saved in the workspace. */
  readonly saved: z.output<typeof adjustment>
}

export interface ShownOverlays extends Overlays {
  /** Recomputes the overlays for other sequences. A feature map uses the first. */
  readonly remake: (sequences: string[]) => Promise<Overlays>
}

/** Display preferences, which are kept from one patient to the next. */
const preferences = {
  layout: 'planes' as 'planes' | 'single' | 'sequences',
  plane: 'axial' as Plane,
  sequence: '',
  labelStyle: 'outline' as 'outline' | 'fill',
  crosshair: true,
  smooth: true,
  overlayOpacity: 0.7,
}

const initialExamView = {
  examId: null as number | null,
  tab: 'view' as 'view' | 'segment' | 'overlay' | 'align',
  tool: 'cursor' as ToolId,
  cursorMm: null as Vec3 | null,
  panMm: [0, 0, 0] as Vec3,
  zoom: 1,
  /** Slices along the patient's axes, and not along an oblique scan's axes. */
  upright: false,
  frame: 0,
  /** Display windows that the user has changed, by volume key. */
  ranges: new Map() as ReadonlyMap<string, Range>,
  /** The version shown. Null means the main reader's latest. */
  segmentationId: null as number | null,
  labelsShown: true,
  hiddenLabels: [] as readonly number[],
  sketch: null as Sketch | null,
  /** Finished measurements: one line, or two at right angles. */
  rulers: [] as readonly Sketch[],
  /** What the tool would change if the button were released now. */
  preview: null as Mask | null,
  overlaySource: 'ring',
  overlays: null as ShownOverlays | null,
  /** Any number of regions, or one map. */
  overlayNames: [] as readonly string[],
  comparison: null as Comparison | null,
}

export type View = typeof preferences & typeof initialExamView

/** The state that all panes share, which keeps them linked. */
export const useView = create<View>(() => ({ ...preferences, ...initialExamView }))

export const setView = useView.setState

/** What the viewer is waiting for, oldest first. */
export const useBusy = create<readonly { readonly text: string }[]>(() => [])

/** Shows a busy sign, with a text such as "Growing", until some work has ended. */
export async function whileBusy<Value>(text: string, work: () => Promise<Value>): Promise<Value> {
  const entry = { text }
  useBusy.setState((all) => [...all, entry], true)
  try {
    return await work()
  } finally {
    useBusy.setState((all) => all.filter((other) => other !== entry), true)
  }
}

/** Like `whileBusy`, for work that blocks the page. It starts only after the sign is drawn. */
export function whileBlocked(text: string, work: () => void): Promise<void> {
  return whileBusy(text, async () => {
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))
    work()
  })
}

export function resetView(start: Partial<View>): void {
  setView({ ...initialExamView, ...start })
}

/** Choosing a sequence ends any comparison, since that shows two fixed sequences. */
export function showSequence(sequence: string): void {
  setView({ sequence, comparison: null })
}

export function setRange(key: string, range: Range): void {
  setView(({ ranges }) => ({ ranges: new Map(ranges).set(key, range) }))
}

/** The point that lies `offsetMm` from the middle of the panes stays where it is on screen. */
export function zoomBy(factor: number, offsetMm: Vec3): void {
  setView(({ zoom: before, panMm }) => {
    const zoom = Math.min(Math.max(before * factor, 0.25), 32)
    return { zoom, panMm: along(panMm, offsetMm, 1 - before / zoom) }
  })
}

export function fitToPanes(): void {
  setView({ zoom: 1, panMm: initialExamView.panMm, ranges: initialExamView.ranges })
}
