import { create } from 'zustand'
import type { Range } from '../../../main/engine/editing/appearance'
import {
  type Action,
  type Change,
  paint,
  partToPaint,
  swap,
} from '../../../main/engine/editing/paint'
import type { Label, Mask } from '../../../main/engine/image/volume'
import { showError } from '../../components/feedback/toasts'
import { noteEdit, writeDrafts } from '../drafts'
import type { Picture } from '../picture'
import { setView, useView } from '../view'
import type { Session } from './session'

/** All the changes of one stroke or one use of a tool. */
export type Step = readonly Change[]

const maxSteps = 200

const idle = {
  session: null as Session | null,
  /** The value of the label that tools draw. */
  active: 0,
  undoable: [] as readonly Step[],
  redoable: [] as readonly Step[],
  /** Whether there are edits that are not saved as a version. */
  unsaved: false,
  /** When the draft that this session restored was written. */
  restoredFrom: null as string | null,
  /** What a tool may paint over: anything, only the background, or only the label of this value. */
  paintOver: 'all' as 'all' | 'none' | number,
  /** Whether a scribble says "not tumour". */
  scribbleErases: false,
  /** The threshold tool's range, and the volume that it was set for. */
  threshold: null as { key: string; range: Range } | null,
}

const settings = { radiusMm: 4, ball: false, tolerance: 0.7 }

export type Editor = typeof idle & typeof settings & { revision: number }

/** `revision` grows whenever voxels change. */
export const useEditor = create<Editor>(() => ({ ...idle, ...settings, revision: 0 }))

export const setEditor = useEditor.setState

export function startSession(session: Session | null, start: Partial<Editor> = {}): void {
  setEditor({ ...idle, session, active: session?.segmentation.labels.at(0)?.value ?? 0, ...start })
}

export function activeLabel({ session, active }: Editor): Label | undefined {
  return session?.segmentation.labels.find(({ value }) => value === active)
}

export function thresholdOf({ threshold }: Editor, { key, scan: { range } }: Picture): Range {
  return threshold?.key === key
    ? threshold.range
    : [range[0] + 0.65 * (range[1] - range[0]), Infinity]
}

function keepDraft(session: Session): void {
  setEditor({ unsaved: true })
  noteEdit(session)
  writeDrafts().catch(showError)
}

function touch(): void {
  setEditor(({ revision }) => ({ revision: revision + 1 }))
}

export interface Stroke {
  /** `action` defaults to the action that the stroke began with. */
  readonly apply: (mask: Mask, action?: Action) => void
  /** Ends the stroke as one undo step. Returns how many voxels changed. */
  readonly end: () => number
}

function addStep(session: Session, step: Step): void {
  setEditor(({ undoable }) => ({ undoable: [...undoable, step].slice(-maxSteps), redoable: [] }))
  keepDraft(session)
}

/** The open session, or null if it is no longer `begun`. */
function stillOpen(begun: Session | null): Session | null {
  const { session } = useEditor.getState()
  return session?.segmentation.layers === begun?.segmentation.layers ? session : null
}

/** Applies a change as one undo step. Null if it changes nothing, or its session has ended. */
export function applyChange(begun: Session, change: Change): Step | null {
  const session = stillOpen(begun)
  if (!session || change.offsets.length === 0) return null
  swap(session.segmentation.layers, change)
  touch()
  const step = [change]
  addStep(session, step)
  return step
}

/** Which values a tool may paint over now. Hidden labels are protected. */
function canPaintOver({ paintOver }: Editor): (held: number) => boolean {
  const { hiddenLabels } = useView.getState()
  return (held) =>
    !hiddenLabels.includes(held) &&
    (paintOver === 'all' || held === (paintOver === 'none' ? 0 : paintOver))
}

/** The voxels of a mask that a stroke with it would change. */
export function previewOf(mask: Mask, action: Action): Mask | null {
  const editor = useEditor.getState()
  const label = activeLabel(editor)
  if (!editor.session || !label) return null
  return partToPaint(editor.session.segmentation, mask, label, action, canPaintOver(editor))
}

/**
 * Starts a stroke with the active label. That label is made visible and hidden labels are
 * protected, so no change is invisible. The stroke does nothing once its session has ended.
 */
export function beginStroke(action: Action): Stroke {
  const editor = useEditor.getState()
  const label = activeLabel(editor)
  const hidden = useView.getState().hiddenLabels.filter((value) => value !== editor.active)
  setView({ labelsShown: true, hiddenLabels: hidden })
  const covers = canPaintOver(editor)
  const step: Change[] = []
  return {
    apply: (mask, own = action) => {
      const session = stillOpen(editor.session)
      const change = session && label && paint(session.segmentation, mask, label, own, covers)
      if (!session || !change?.offsets.length) return
      step.push(change)
      // Record the edit now, since the exam or the window may be closed before the stroke ends.
      noteEdit(session)
      setEditor({ unsaved: true })
      touch()
    },
    end: () => {
      const session = stillOpen(editor.session)
      if (!session || step.length === 0) return 0
      addStep(session, step)
      return step.reduce((sum, { offsets }) => sum + offsets.length, 0)
    },
  }
}

/** Reverses the last step of one list, and moves it to the other list. */
function moveStep(from: 'undoable' | 'redoable', to: 'undoable' | 'redoable'): void {
  const editor = useEditor.getState()
  const step = editor[from].at(-1)?.toReversed()
  if (!editor.session || !step) return
  for (const change of step) swap(editor.session.segmentation.layers, change)
  setEditor({ [from]: editor[from].slice(0, -1), [to]: [...editor[to], step] })
  touch()
  keepDraft(editor.session)
}

export const undo = (): void => moveStep('undoable', 'redoable')

export const redo = (): void => moveStep('redoable', 'undoable')

export function setLabels(session: Session, labels: readonly Label[], active: number): void {
  const changed = { ...session, segmentation: { ...session.segmentation, labels } }
  setEditor({ session: changed, active })
  keepDraft(changed)
}
