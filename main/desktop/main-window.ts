import { join } from 'node:path'
import { BrowserWindow } from 'electron'
import { packagePath } from '../services/installation'
import { confirm } from './dialogs'
import { securePreferences } from './lockdown'

/** Creates the main window, without loading its page. */
export function createMainWindow(): BrowserWindow {
  const window = new BrowserWindow({
    title: 'Gyrus',
    width: 1440,
    height: 900,
    minWidth: 1024,
    minHeight: 640,
    backgroundColor: '#0f1216',
    webPreferences: {
      ...securePreferences,
      preload: join(packagePath, 'out', 'preload', 'index.cjs'),
    },
  })

  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'clean-exit') return
    const message = `The window stopped (${reason}).`
    const detail = 'Running jobs go on, and mask edits are kept as a draft.'
    void confirm(window, { message, detail, confirmLabel: 'Quit', cancelLabel: 'Reload' }).then(
      (quit) => {
        if (quit) window.destroy()
        else window.webContents.reload()
      },
    )
  })
  return window
}
