import type { BrowserWindow } from 'electron'
import type { ShellEvent } from '../contract/bridge'
import { confirm } from './dialogs'

/** Receives the page's answer to a `closing` event. */
export type AnswerClosing = (agreed: boolean) => void

/**
 * Keeps the window open until the page has stored its edits. `beforeunload` would not do: Chromium
 * closes a page that is too busy to answer it at once.
 */
export function guardClosing(
  window: BrowserWindow,
  send: (event: ShellEvent) => void,
  isBusy: () => boolean,
): AnswerClosing {
  let asked = false

  async function close(): Promise<void> {
    if (asked) {
      const message = 'The window has not finished storing your work.'
      const detail = 'If you quit now, the latest mask edits may be lost.'
      if (await confirm(window, { message, detail, confirmLabel: 'Quit now', cancelLabel: 'Wait' }))
        window.destroy()
      return
    }
    if (isBusy()) {
      const message = 'A job is still running.'
      const detail =
        'Finished work is kept, and the job will go on from there when you run it again.'
      if (
        !(await confirm(window, {
          message,
          detail,
          confirmLabel: 'Stop and quit',
          cancelLabel: 'Keep running',
        }))
      )
        return
    }
    // A loading or crashed page has no unsaved edits, and would not receive the event.
    if (window.webContents.isLoading() || window.webContents.isCrashed()) return window.destroy()
    asked = true
    send({ type: 'closing' })
  }

  window.on('close', (event) => {
    event.preventDefault()
    // Close after the event has finished, since Electron still uses the window until then.
    setImmediate(() => void close())
  })
  return (agreed) => {
    if (asked && agreed) window.destroy()
    asked = false
  }
}
