import { join } from 'node:path'
import { BrowserWindow } from 'electron'
import { packagePath } from '../services/installation'
import { confirm } from './dialogs'
import { confined } from './lockdown'

/** Makes the one window, not yet loaded. */
export function createMainWindow(): BrowserWindow {
  const window = new BrowserWindow({
    title: 'Gyrus',
    width: 1440,
    height: 900,
    minWidth: 1024,
    minHeight: 640,
    backgroundColor: '#0f1216',
    webPreferences: { ...confined, preload: join(packagePath, 'out', 'preload', 'index.cjs') },
  })

  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'clean-exit') return
    const message = `The window stopped (${reason}).`
    const detail = 'Running jobs go on, and mask edits are kept as a draft.'
    void confirm(window, { message, detail, go: 'Quit', stay: 'Reload' }).then((quit) => {
      if (quit) window.destroy()
      else window.webContents.reload()
    })
  })
  return window
}
