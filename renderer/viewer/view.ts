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
  /** The correction that the workspace has. */
  readonly saved: z.output<typeof adjustment>
}

export interface ShownOverlays extends Overlays {
  /** Makes them again for other sequences, of which a feature map is of the first. */
  readonly remake: (sequences: string[]) => Promise<Overlays>
}

/** How the user likes to look, which lasts from one patient to the next. */
const habits = {
  layout: 'planes' as 'planes' | 'single' | 'sequences',
  plane: 'axial' as Plane,
  sequence: '',
  labelStyle: 'outline' as 'outline' | 'fill',
  crosshair: true,
  smooth: true,
  overlayOpacity: 0.7,
}

const fresh = {
  examId: null as number | null,
  tab: 'view' as 'view' | 'segment' | 'overlay' | 'align',
  tool: 'cursor' as ToolId,
  cursorMm: null as Vec3 | null,
  panMm: [0, 0, 0] as Vec3,
  zoom: 1,
  /** Cuts along the patient's axes, rather than along an oblique scan's own. */
  upright: false,
  frame: 0,
  /** By volume key, where the user has changed it. */
  ranges: new Map() as ReadonlyMap<string, Range>,
  /** The version shown; null stands for the main reader's latest. */
  segmentationId: null as number | null,
  labelsShown: true,
  hiddenLabels: [] as readonly number[],
  sketch: null as Sketch | null,
  /** Finished measurements: one line, or two at right angles. */
  rulers: [] as readonly Sketch[],
  /** What a tool would take if it were let go now. */
  preview: null as Mask | null,
  overlaySource: 'ring',
  overlays: null as ShownOverlays | null,
  /** Any number of regions, or one map. */
  overlayNames: [] as readonly string[],
  comparison: null as Comparison | null,
}

export type View = typeof habits & typeof fresh

/** What all the panes share, which is what links them. */
export const useView = create<View>(() => ({ ...habits, ...fresh }))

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

/** The same for work that holds up the page, which therefore starts only once the sign is drawn. */
export function whileBlocked(text: string, work: () => void): Promise<void> {
  return whileBusy(text, async () => {
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))
    work()
  })
}

export function resetView(start: Partial<View>): void {
  setView({ ...fresh, ...start })
}

/** A comparison has its own two sequences, so choosing one ends it. */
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
  setView({ zoom: 1, panMm: fresh.panMm, ranges: fresh.ranges })
}
