import type { Reply } from './errors'
import type { Command } from './commands'
import type { Task } from './tasks'

/** The preload is bundled with this file, so it imports types only. */
export const channels = {
  invoke: 'gyrus:invoke',
  event: 'gyrus:event',
  /** Sent by the preload alone, with paths that it took from real dropped files. */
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
  /** The path of a dropped file or folder, which calls may then name; empty if it has none. */
  readonly admitDropped: (file: File) => Promise<string>
}
