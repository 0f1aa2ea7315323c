import { join } from 'node:path'
import { BrowserWindow, dialog } from 'electron'
import { packagePath } from '../services/installation'
import { confined } from './lockdown'

/** Makes the one window, not yet loaded. `busy` says whether closing it would cancel work. */
export function createMainWindow(busy: () => boolean): BrowserWindow {
  const window = new BrowserWindow({
    title: 'Gyrus',
    width: 1440,
    height: 900,
    minWidth: 1024,
    minHeight: 640,
    backgroundColor: '#0f1216',
    webPreferences: { ...confined, preload: join(packagePath, 'out', 'preload', 'index.cjs') },
  })

  async function confirm(message: string, detail: string, buttons: string[]): Promise<boolean> {
    const options = { type: 'warning' as const, message, detail, buttons, cancelId: 1 }
    return (await dialog.showMessageBox(window, options)).response === 0
  }

  window.on('close', (event) => {
    if (!busy()) return
    event.preventDefault()
    const detail = 'Finished work is kept, and the job will go on from there when you run it again.'
    void confirm('A job is still running.', detail, ['Stop and quit', 'Keep running']).then(
      (agreed) => {
        if (agreed) window.destroy()
      },
    )
  })
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'clean-exit') return
    const detail = 'Running jobs go on, and mask edits are kept as a draft.'
    void confirm(`The window stopped (${reason}).`, detail, ['Reload', 'Quit']).then((reload) => {
      if (reload) window.webContents.reload()
      else window.destroy()
    })
  })
  return window
}
