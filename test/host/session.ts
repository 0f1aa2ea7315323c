import type { Route } from 'playwright'
import { events, insist, onlyKeys, strict } from './strict'

type Handler = (request: Request) => Promise<Response>
type Filter = (details: { url: string }, answer: (verdict: { cancel: boolean }) => void) => void

// Chromium knows no custom schemes, so scheme://host/ is shown to it as this address. Requests are
// answered inside this process, and none reaches a socket.
export const toBrowserUrl = (url: string) =>
  url.replace(/^([a-z]+):\/\/([a-z]+)/, 'https://$2.$1.invalid')

export const fromBrowserUrl = (url: string) =>
  url.replace(/^https:\/\/([a-z]+)\.([a-z]+)\.invalid/, '$2://$1')

/** The default session, and the `protocol` module that serves it. */
export function createSession(isReady: () => boolean, onProblem: (message: string) => void) {
  const handlers = new Map<string, Handler>()
  const { subscribe } = events('Session', ['will-download'])
  let privileged: Map<string, Record<string, boolean>> | undefined
  let filter: Filter = (_details, answer) => answer({ cancel: false })
  // Playwright's Chromium grants no permission and checks no spelling, whatever is set here.
  const accepted = () => undefined

  const session = strict('session', {
    ...subscribe,
    setPermissionRequestHandler: accepted,
    setPermissionCheckHandler: accepted,
    setDevicePermissionHandler: accepted,
    setSpellCheckerLanguages: accepted,
    setSpellCheckerEnabled: accepted,
    webRequest: strict('webRequest', { onBeforeRequest: (given: Filter) => (filter = given) }),
  })

  const protocol = strict('protocol', {
    registerSchemesAsPrivileged(list: { scheme: string; privileges: Record<string, boolean> }[]) {
      insist(!isReady() && !privileged, 'Schemes must be registered once, before the app is ready')
      for (const { privileges } of list) {
        onlyKeys('privileges', privileges, ['standard', 'secure', 'supportFetchAPI', 'codeCache'])
      }
      privileged = new Map(list.map(({ scheme, privileges }) => [scheme, privileges]))
    },
    handle(scheme: string, handler: Handler) {
      insist(isReady(), 'protocol.handle works only once the app is ready')
      insist(privileged?.get(scheme)?.standard, `${scheme}: is not a standard scheme`)
      insist(!handlers.has(scheme), `${scheme}: is already handled`)
      handlers.set(scheme, handler)
    },
  })

  async function answer(route: Route) {
    const url = fromBrowserUrl(route.request().url())
    const scheme = url.split(':')[0]
    const handler = handlers.get(scheme)
    const { cancel } = await new Promise<{ cancel: boolean }>((resolve) => filter({ url }, resolve))
    if (!handler && !cancel) onProblem(`Electron would have sent a request to ${url}`)
    const fetchRefused =
      route.request().resourceType() === 'fetch' && !privileged?.get(scheme)?.supportFetchAPI
    if (!handler || cancel || fetchRefused) return route.abort('blockedbyclient')
    // Electron asks for no favicon; Chromium would log its absence as an error.
    if (url.endsWith('/favicon.ico')) return route.fulfill({ status: 204 })
    const response = await handler(new Request(url))
    return route.fulfill({
      status: response.status,
      headers: Object.fromEntries(response.headers),
      body: Buffer.from(await response.arrayBuffer()),
    })
  }

  return { session, protocol, answer }
}
