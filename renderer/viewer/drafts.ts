import { pack } from '../../main/engine/editing/packing'
import { type Input, invoke, type Output } from '../api/invoke'
import type { Session } from './editing/session'

/** One state of a session. Layers change in place, so this object is what tells states apart. */
interface Edit {
  readonly session: Session
}

/** The newest edit of each exam, until the workspace has it. One whose write failed stays here. */
const unwritten = new Map<number, Edit>()

let writing: Promise<unknown> = Promise.resolve()
let turns = 0

/** Runs a write after those asked for before it. */
function inTurn<Result>(write: () => Promise<Result>): Promise<Result> {
  turns++
  const result = writing.then(write).finally(() => turns--)
  writing = result.catch(() => undefined)
  return result
}

function packedOf({ examId, header, segmentation }: Session): Input<'viewing.saveDraft'> {
  const { grid, layers, labels } = segmentation
  return { examId, header: { ...header, labels }, packed: pack(grid, layers) }
}

const isNewest = (edit: Edit): boolean => unwritten.get(edit.session.examId) === edit

function settle(edit: Edit | undefined): void {
  if (edit && isNewest(edit)) unwritten.delete(edit.session.examId)
}

export function noteEdit(session: Session): void {
  unwritten.set(session.examId, { session })
}

export function unwrittenSession(examId: number): Session | undefined {
  return unwritten.get(examId)?.session
}

export const isAllStored = (): boolean => unwritten.size === 0 && turns === 0

/** Quick strokes share one write: an edit that has been overtaken is skipped. */
export async function writeDrafts(): Promise<void> {
  const writes = [...unwritten.values()].map((edit) =>
    inTurn(async () => {
      if (isNewest(edit)) await invoke('viewing.saveDraft', packedOf(edit.session))
      settle(edit)
    }),
  )
  await Promise.all(writes)
}

/** Resolves when the workspace has every edit, even those made meanwhile. Rejects if it cannot. */
export async function storeEdits(): Promise<void> {
  while (!isAllStored()) await writeDrafts().then(() => writing)
}

/** Whether the workspace may be left: it has every edit, or the user gives up those it lacks. */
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
    settle(edit)
    return saved
  })
}

export function discardDraft(examId: number): Promise<void> {
  unwritten.delete(examId)
  return inTurn(() => invoke('viewing.discardDraft', { examId }))
}
