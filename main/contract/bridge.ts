import type { Reply } from './errors'
import type { Command } from './commands'
import type { Task } from './tasks'

/** The preload is bundled with this file, so it imports types only. */
export const channels = {
  invoke: 'gyrus:invoke',
  event: 'gyrus:event',
  /** Sent only by the preload, with the paths of files that were really dropped. */
  dropped: 'gyrus:dropped',
} as const

export type ShellEvent =
  | { readonly type: 'task'; readonly task: Task }
  | { readonly type: 'command'; readonly command: Command }
  /** The window stays open until the page calls `shell.answerClosing`. */
  | { readonly type: 'closing' }

/** All that the page can reach outside its sandbox, as `window.gyrus`. */
export interface Bridge {
  readonly invoke: (name: string, input: unknown) => Promise<Reply<unknown>>
  readonly subscribe: (listener: (event: ShellEvent) => void) => () => void
  /**
   * Allows calls to use a dropped file or folder, and returns its path. Empty if it has no path.
   */
  readonly admitDropped: (file: File) => Promise<string>
}
