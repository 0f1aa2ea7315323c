import { invoke } from '../api/invoke'

interface Unsaved {
  /** Names the work in the confirmation dialog, such as "The predictions". */
  readonly what: string
  /** It stays in memory while another workspace is open. */
  readonly outlastsWorkspace?: boolean
}

// A module variable, not a hook: a hidden screen keeps its state, but React ends its effects.
const unsaved = new Map<string, Unsaved>()

/** Records unsaved work. Closing the window or the workspace then asks for confirmation. */
export function markUnsaved(key: string, work: Unsaved): void {
  unsaved.set(key, work)
}

export function markSaved(key: string): void {
  unsaved.delete(key)
}

export function hasUnsaved(): boolean {
  return unsaved.size > 0
}

/** Asks whether to discard some work, such as "Your answers". */
export function askToDiscard(...whats: readonly string[]): Promise<boolean> {
  return invoke('shell.askToDiscard', {
    message: 'Discard what has not been saved?',
    detail: whats.join('\n'),
  })
}

/**
 * Whether the work under these keys can be dropped: it is saved, or the user agrees to discard it.
 */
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
