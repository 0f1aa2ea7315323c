import { readFileSync } from 'node:fs'
import type { BrowserContext, Frame, Page, Route } from 'playwright'
import { pack } from './pack.js'
import { fromBrowserUrl, toBrowserUrl } from './session'
import { events, insist, onlyKeys, strict } from './strict'

const pageSide = readFileSync(new URL('page-side.js', import.meta.url), 'utf8')

/** What a window needs from the app around it. */
export interface Surroundings {
  readonly context: BrowserContext
  readonly isReady: () => boolean
  readonly answer: (route: Route) => Promise<void>
  readonly invoke: (channel: string, event: object, args: unknown[]) => Promise<unknown>
  readonly accelerators: () => Map<string, () => void>
  readonly onContents: (contents: object) => void
  readonly onPage: (page: Page, shown: boolean) => void
}

interface Options {
  show?: boolean
  webPreferences: Record<string, unknown> & { preload?: string }
}

// The host can imitate only a window with these preferences.
const requiredPreferences = {
  sandbox: true,
  contextIsolation: true,
  nodeIntegration: false,
  webSecurity: true,
  webviewTag: false,
  navigateOnDragDrop: false,
  spellcheck: false,
}
const looks = ['title', 'width', 'height', 'minWidth', 'minHeight', 'backgroundColor']

export function createWindow(app: Surroundings, options: Options) {
  insist(app.isReady(), 'Cannot create BrowserWindow before app is ready')
  const { preload, ...preferences } = options.webPreferences
  onlyKeys('BrowserWindow', options, [...looks, 'show', 'webPreferences'])
  onlyKeys('webPreferences', preferences, Object.keys(requiredPreferences))
  for (const [key, value] of Object.entries(requiredPreferences)) {
    insist(preferences[key] === value, `webPreferences.${key} must be ${value}`)
  }

  const windowEvents = events('BrowserWindow', ['close', 'closed'])
  const contentsEvents = events('webContents', [
    'will-frame-navigate',
    'will-attach-webview',
    'render-process-gone',
  ])
  let page: Page | undefined
  let destroyed = false
  let loading = false
  let crashed = false
  let opensWindows = () => ({ action: 'allow' })
  const loaded = () => {
    insist(!destroyed, 'Object has been destroyed')
    insist(page, 'The window has loaded nothing')
    return page
  }
  const describe = (frame: () => Frame) => ({
    get origin() {
      return fromBrowserUrl(new URL(frame().url()).origin)
    },
  })
  const mainFrame = strict(
    'WebFrameMain',
    describe(() => loaded().mainFrame()),
  )

  const webContents = strict('webContents', {
    ...contentsEvents.subscribe,
    mainFrame,
    setWindowOpenHandler: (handler: typeof opensWindows) => (opensWindows = handler),
    setWebRTCIPHandlingPolicy: () => undefined,
    isLoading: () => loading,
    isCrashed: () => crashed,
    reload: () =>
      void loaded()
        .reload()
        .then(() => (crashed = false)),
    send(channel: string, ...args: unknown[]) {
      insist(!destroyed, 'Object has been destroyed')
      const call = JSON.stringify([channel, pack(structuredClone(args))])
      // As in Electron, a message to a page that is loading or closing is lost.
      page?.evaluate(`window.__fromHost?.send(...${call})`).catch(() => undefined)
    },
    printToPDF({ pageSize, ...rest }: { pageSize: string }) {
      onlyKeys('printToPDF', rest, ['preferCSSPageSize', 'printBackground'])
      return loaded().pdf({ format: pageSize, ...rest })
    },
  })

  async function attachPreload(target: Page, path: string) {
    await target.exposeBinding('__host', async ({ frame }, kind, name, packed) => {
      if (kind === 'accelerator') return app.accelerators().get(name)?.()
      const senderFrame = frame === target.mainFrame() ? mainFrame : describe(() => frame)
      const event = strict('IpcMainInvokeEvent', { senderFrame })
      return pack(await app.invoke(name, event, pack(packed, true)))
    })
    await target.addInitScript(
      `((runPreload, pack, accelerators) => {${pageSide}})(
        (require) => {${readFileSync(path, 'utf8')}\n},
        ${pack}, ${JSON.stringify([...app.accelerators().keys()])})`,
    )
  }

  function destroy() {
    if (destroyed) return
    destroyed = true
    void page?.close()
    windowEvents.emit('closed')
  }

  const window = strict('BrowserWindow', {
    ...windowEvents.subscribe,
    get webContents() {
      insist(!destroyed, 'Object has been destroyed')
      return webContents
    },
    destroy,
    isDestroyed: () => destroyed,
    async loadURL(url: string) {
      loading = true
      const target = (page = await app.context.newPage())
      const address = toBrowserUrl(url)
      target.on('close', destroy)
      target.on('crash', () => {
        crashed = true
        contentsEvents.allows('render-process-gone', { reason: 'crashed' })
      })
      target.on('popup', (popup) => opensWindows().action === 'deny' && popup.close())
      await target.route('**/*', (route) => {
        const leaves = route.request().isNavigationRequest() && route.request().url() !== address
        if (leaves && !contentsEvents.allows('will-frame-navigate')) return route.abort('aborted')
        return app.answer(route)
      })
      if (preload) await attachPreload(target, preload)
      app.onPage(target, options.show ?? true)
      await target.goto(address).finally(() => (loading = false))
    },
  })
  app.onContents(webContents)
  return { window, close: () => (destroyed || windowEvents.allows('close')) && (destroy(), true) }
}
