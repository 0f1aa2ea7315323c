import type { ChildProcess } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { isAbsolute } from 'node:path'
import type { BrowserContext, Page } from 'playwright'
import { createWindow } from './browser-window'
import { createSession } from './session'
import { events, insist, onlyKeys, strict } from './strict'
import { forkUtility } from './utility-process'

export interface DialogRequest {
  readonly kind: 'open' | 'save' | 'question'
  readonly title: string
  readonly detail?: string
  readonly defaultPath?: string
  readonly buttons?: string[]
}

export interface HostOptions {
  readonly context: BrowserContext
  readonly userDataPath: string
  /** The chosen paths, or the label of the chosen button; none to cancel. */
  readonly answerDialog: (request: DialogRequest) => Promise<string[]>
  readonly onPage: (page: Page, shown: boolean) => void
  readonly onProblem: (message: string) => void
  readonly onReveal: (path: string) => void
  readonly onExit: () => void
}

interface MessageBox {
  message: string
  buttons: string[]
  cancelId: number
}

interface FileDialog {
  title: string
  defaultPath: string
  filters: { extensions: string[] }[]
  properties: string[]
}

/** Refuses what works on only some systems. */
function checkFileDialog(options: FileDialog) {
  const { defaultPath, filters, properties } = options
  onlyKeys('A file dialog', options, ['title', 'message', 'filters', 'properties', 'defaultPath'])
  insist(isAbsolute(defaultPath), 'With no absolute defaultPath, a dialog opens in Downloads')
  for (const extension of filters.flatMap(({ extensions }) => extensions)) {
    insist(/^(\w+|\*)$/.test(extension), `A filter takes no dot or wildcard: ${extension}`)
  }
  insist(
    !properties.includes('openFile') || !properties.includes('openDirectory'),
    'Only macOS can choose files and folders in one dialog',
  )
}

interface MenuItem {
  accelerator?: string
  click?: () => void
  submenu?: MenuItem[]
}

/** The browser starts before the app can ask for these, so it must be given them by its launcher. */
export const browserSwitches = [
  '--host-resolver-rules=MAP * ^NOTFOUND',
  '--no-proxy-server',
  '--enable-unsafe-swiftshader',
]

type IpcHandler = (event: object, ...args: unknown[]) => unknown

const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'))

/** The few parts of Electron that Gyrus uses, on Node and Chromium. It is not Electron. */
export function createElectron(host: HostOptions) {
  const appEvents = events('app', [
    'session-created',
    'web-contents-created',
    'second-instance',
    'will-quit',
  ])
  const ipcHandlers = new Map<string, IpcHandler>()
  const accelerators = new Map<string, () => void>()
  const workers = new Set<ChildProcess>()
  const closers: (() => boolean)[] = []
  let ready = false
  let quitting = false
  let announceReady: () => void
  const whenReady = new Promise<void>((resolve) => (announceReady = resolve))
  const isReady = () => ready
  const { session, protocol, answer } = createSession(isReady, host.onProblem)

  const app = strict('app', {
    ...appEvents.subscribe,
    whenReady: () => whenReady,
    requestSingleInstanceLock: () => true,
    enableSandbox: () => insist(!ready, 'enableSandbox must precede "ready"'),
    disableDomainBlockingFor3DAPIs: () => insist(!ready, 'Blocking must be off before "ready"'),
    commandLine: strict('commandLine', {
      appendSwitch(...parts: string[]) {
        const given = `--${parts.join('=')}`
        insist(!ready, 'appendSwitch must precede "ready"')
        insist(
          browserSwitches.includes(given),
          `The test host does not start Chromium with ${given}`,
        )
      },
    }),
    getVersion: () => version,
    getPath(name: string) {
      if (name === 'home') return homedir()
      insist(name === 'userData', `The test host does not map the path "${name}"`)
      return host.userDataPath
    },
    quit() {
      if (quitting) return
      quitting = true
      // As in Electron, a window that refuses to close, or a prevented event, cancels the quit.
      if (closers.every((close) => close()) && appEvents.allows('will-quit')) app.exit()
      quitting = false
    },
    exit() {
      for (const worker of workers) worker.kill('SIGKILL')
      host.onExit()
    },
  })

  async function invoke(channel: string, event: object, args: unknown[]) {
    try {
      const handler = ipcHandlers.get(channel)
      insist(handler, `No handler registered for '${channel}'`)
      return structuredClone(await handler(event, ...args))
    } catch (error) {
      // Electron keeps only the text of an error.
      throw `Error invoking remote method '${channel}': ${error}`
    }
  }

  function BrowserWindow(options: Parameters<typeof createWindow>[1]) {
    const { window, close } = createWindow(
      {
        ...host,
        isReady,
        answer,
        invoke,
        accelerators: () => accelerators,
        onContents: (contents) => appEvents.allows('web-contents-created', contents),
      },
      options,
    )
    closers.push(close)
    return window
  }

  const dialog = strict('dialog', {
    async showOpenDialog(_window: object, options: FileDialog) {
      checkFileDialog(options)
      const filePaths = await host.answerDialog({ ...options, kind: 'open' })
      return { canceled: filePaths.length === 0, filePaths }
    },
    async showSaveDialog(_window: object, options: FileDialog) {
      checkFileDialog(options)
      const [filePath = ''] = await host.answerDialog({ ...options, kind: 'save' })
      return { canceled: !filePath, filePath }
    },
    async showMessageBox(_window: object, box: MessageBox) {
      onlyKeys('showMessageBox', box, [
        'type',
        'message',
        'detail',
        'buttons',
        'defaultId',
        'cancelId',
      ])
      const [label] = await host.answerDialog({ ...box, kind: 'question', title: box.message })
      return { response: box.buttons.includes(label) ? box.buttons.indexOf(label) : box.cancelId }
    },
    showErrorBox: (title: string, content: string) => host.onProblem(`${title}: ${content}`),
  })

  function collectAccelerators(items: MenuItem[]) {
    for (const { accelerator, click, submenu = [] } of items) {
      if (accelerator && click) accelerators.set(accelerator, click)
      collectAccelerators(submenu)
    }
  }

  const module = {
    app,
    BrowserWindow,
    dialog,
    protocol,
    ipcMain: strict('ipcMain', {
      handle(channel: string, handler: IpcHandler) {
        insist(!ipcHandlers.has(channel), `Attempted to register a second handler for '${channel}'`)
        ipcHandlers.set(channel, handler)
      },
    }),
    Menu: strict('Menu', {
      buildFromTemplate: (template: MenuItem[]) => template,
      setApplicationMenu: collectAccelerators,
    }),
    shell: strict('shell', { showItemInFolder: host.onReveal }),
    utilityProcess: strict('utilityProcess', {
      fork(path: string, args?: [], options?: object) {
        insist(ready, 'utilityProcess cannot be created before app is ready')
        return forkUtility(workers, path, args, options)
      },
    }),
  }

  /** As in Electron, the app is ready only after the main module has finished loading. */
  function becomeReady() {
    ready = true
    appEvents.emit('session-created', session)
    announceReady()
  }

  return { module, becomeReady, workers, quit: app.quit }
}
