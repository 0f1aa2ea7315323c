import { invoke } from '../api/invoke'

interface Unsaved {
  /** For the question: "The predictions". */
  readonly what: string
  /** It stays in memory while another workspace is open. */
  readonly outlastsWorkspace?: boolean
}

// Not a hook: a screen that is left keeps its state, but React ends its effects.
const unsaved = new Map<string, Unsaved>()

/** Records work that is only in this window. Closing it or the workspace then asks first. */
export function markUnsaved(key: string, work: Unsaved): void {
  unsaved.set(key, work)
}

export function markSaved(key: string): void {
  unsaved.delete(key)
}

export function hasUnsaved(): boolean {
  return unsaved.size > 0
}

/** Asks whether to give up some work, such as "Your answers". */
export function askToDiscard(...whats: readonly string[]): Promise<boolean> {
  return invoke('shell.askToDiscard', {
    message: 'Discard what has not been saved?',
    detail: whats.join('\n'),
  })
}

/** Whether the work under these keys may go: it is saved, or the user gives it up. */
export async function mayDiscard(...keys: readonly string[]): Promise<boolean> {
  const whats = keys.flatMap((key) => unsaved.get(key)?.what ?? [])
  if (whats.length > 0 && !(await askToDiscard(...whats))) return false
  keys.forEach(markSaved)
  return true
}

export function mayDiscardOnLeaving(left: 'workspace' | 'window'): Promise<boolean> {
  const lost = [...unsaved].filter(([, work]) => left === 'window' || !work.outlastsWorkspace)
  return mayDiscard(...lost.map(([key]) => key))
}
