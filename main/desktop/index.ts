import { join } from 'node:path'
import { app, dialog } from 'electron'
import { channels, type ShellEvent } from '../contract/bridge'
import { toFault } from '../contract/errors'
import { startServices } from '../services'
import { appOrigin } from './addresses'
import { guardClosing } from './closing'
import { handleCalls } from './ipc'
import { lockDownApp } from './lockdown'
import { createMainWindow } from './main-window'
import { installMenu } from './menu'
import { registerScheme, serveScheme } from './protocol'
import { RecentWorkspaces } from './recent-workspaces'
import { spawnUtilityWorker } from './utility-workers'

async function start(): Promise<void> {
  const services = startServices({ spawnWorker: spawnUtilityWorker })
  const window = createMainWindow()
  const send = (event: ShellEvent): void => {
    if (!window.isDestroyed()) window.webContents.send(channels.event, event)
  }
  serveScheme(services.invoke)
  const answerClosing = guardClosing(window, send, () =>
    services.tasks.list().some(({ state }) => state === 'running'),
  )
  const recent = new RecentWorkspaces(join(app.getPath('userData'), 'recent.json'))
  handleCalls({ window, recent, answerClosing }, services)
  services.tasks.subscribe((task) => {
    send({ type: 'task', task })
  })
  installMenu((command) => {
    send({ type: 'command', command })
  })
  app.on('second-instance', () => {
    // The app keeps running without a window while the workspace closes.
    if (window.isDestroyed()) return
    if (window.isMinimized()) window.restore()
    window.focus()
  })
  window.on('closed', () => {
    app.quit()
  })
  app.once('will-quit', (event) => {
    event.preventDefault()
    void services.close().finally(() => {
      app.exit()
    })
  })
  await window.loadURL(`${appOrigin}/index.html`).catch((error: unknown) => {
    // Closing the window while it is still loading is not an error.
    if (!window.isDestroyed()) throw error
  })
}

if (app.requestSingleInstanceLock()) {
  lockDownApp()
  registerScheme()
  // Not awaited: `ready` waits for this module to finish.
  app
    .whenReady()
    .then(start)
    .catch((error: unknown) => {
      dialog.showErrorBox('Gyrus could not start', toFault(error).message)
      app.exit(1)
    })
} else {
  app.quit()
}
