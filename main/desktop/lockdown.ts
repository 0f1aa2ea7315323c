import { app, type Session, type WebPreferences } from 'electron'
import { scheme } from './addresses'

/**
 * The security settings of every window. Most are Electron's defaults, repeated so that an upgrade
 * cannot change them.
 */
export const securePreferences: WebPreferences = {
  sandbox: true,
  contextIsolation: true,
  nodeIntegration: false,
  webSecurity: true,
  webviewTag: false,
  navigateOnDragDrop: false,
  spellcheck: false,
}

/** Must be called before the app is ready. */
export function lockDownApp(): void {
  app.enableSandbox()
  // Chromium's internal traffic bypasses the request filter, so block all host name lookups too.
  app.commandLine.appendSwitch('host-resolver-rules', 'MAP * ^NOTFOUND')
  app.commandLine.appendSwitch('no-proxy-server')
  // The viewer needs WebGL on machines with no graphics card too. Only our own shaders ever run.
  app.commandLine.appendSwitch('enable-unsafe-swiftshader')
  // Otherwise a graphics driver crash would leave the viewer blank until a restart.
  app.disableDomainBlockingFor3DAPIs()
  app.on('session-created', lockDownSession)
  app.on('web-contents-created', (_event, contents) => {
    contents.on('will-frame-navigate', (event) => {
      event.preventDefault()
    })
    contents.on('will-attach-webview', (event) => {
      event.preventDefault()
    })
    contents.setWindowOpenHandler(() => ({ action: 'deny' }))
    contents.setWebRTCIPHandlingPolicy('disable_non_proxied_udp')
  })
}

const localSchemes = new Set([`${scheme}:`, 'data:', 'blob:', 'devtools:'])

function lockDownSession(session: Session): void {
  session.setPermissionRequestHandler((_contents, _permission, answer) => {
    answer(false)
  })
  session.setPermissionCheckHandler(() => false)
  session.setDevicePermissionHandler(() => false)
  // The spell checker downloads a dictionary for each of its languages, even while it is unused.
  session.setSpellCheckerLanguages([])
  session.setSpellCheckerEnabled(false)
  session.webRequest.onBeforeRequest(({ url }, answer) => {
    answer({ cancel: !localSchemes.has(new URL(url).protocol) })
  })
  session.on('will-download', (event) => {
    event.preventDefault()
  })
}
