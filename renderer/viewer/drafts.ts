import { pack } from '../../main/engine/editing/packing'
import { type Input, invoke, type Output } from '../api/invoke'
import type { Session } from './editing/session'

/**
 * One state of a session. Layers change in place, so this object's identity distinguishes states.
 */
interface Edit {
  readonly session: Session
}

/** Each exam's newest edit, until it is stored. If the write fails, the edit stays here. */
const unwritten = new Map<number, Edit>()

let writing: Promise<unknown> = Promise.resolve()
let pendingWrites = 0

/** Runs a write after all the earlier writes. */
function inTurn<Result>(write: () => Promise<Result>): Promise<Result> {
  pendingWrites++
  const result = writing.then(write).finally(() => pendingWrites--)
  writing = result.catch(() => undefined)
  return result
}

function packedOf({ examId, header, segmentation }: Session): Input<'viewing.saveDraft'> {
  const { grid, layers, labels } = segmentation
  return { examId, header: { ...header, labels }, packed: pack(grid, layers) }
}

const isNewest = (edit: Edit): boolean => unwritten.get(edit.session.examId) === edit

function markWritten(edit: Edit | undefined): void {
  if (edit && isNewest(edit)) unwritten.delete(edit.session.examId)
}

export function noteEdit(session: Session): void {
  unwritten.set(session.examId, { session })
}

export function unwrittenSession(examId: number): Session | undefined {
  return unwritten.get(examId)?.session
}

export const isAllStored = (): boolean => unwritten.size === 0 && pendingWrites === 0

/** Quick strokes share one write: an edit is skipped if there is a newer one. */
export async function writeDrafts(): Promise<void> {
  const writes = [...unwritten.values()].map((edit) =>
    inTurn(async () => {
      if (isNewest(edit)) await invoke('viewing.saveDraft', packedOf(edit.session))
      markWritten(edit)
    }),
  )
  await Promise.all(writes)
}

/**
 * Resolves when every edit is stored, including edits made while it waits. Rejects if a write
 * fails.
 */
export async function storeEdits(): Promise<void> {
  while (!isAllStored()) await writeDrafts().then(() => writing)
}

/**
 * Whether the workspace can be closed: every edit is stored, or the user agrees to discard the
 * rest.
 */
export async function mayLeaveWorkspace(): Promise<boolean> {
  try {
    await storeEdits()
  } catch (error) {
    const message = 'Some mask edits could not be stored. Discard them?'
    if (!(await invoke('shell.askToDiscard', { message, detail: (error as Error).message })))
      return false
    unwritten.clear()
  }
  return true
}

export function writeVersion(session: Session): Promise<Output<'viewing.saveVersion'>> {
  const [packed, edit] = [packedOf(session), unwritten.get(session.examId)]
  return inTurn(async () => {
    const saved = await invoke('viewing.saveVersion', packed)
    markWritten(edit)
    return saved
  })
}

export function discardDraft(examId: number): Promise<void> {
  unwritten.delete(examId)
  return inTurn(() => invoke('viewing.discardDraft', { examId }))
}
