import { randomUUID } from 'node:crypto'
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

/** Chromium closes if one message from its driver passes 100 MB, so a long body is sent in parts. */
const partBytes = 8 * 2 ** 20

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

  /** The parts that `fetch` in page-side.js has yet to ask for, by their addresses. */
  const unsent = new Map<string, Buffer>()

  function holdLaterParts(url: string, body: Buffer) {
    const addresses = []
    for (let from = partBytes; from < body.length; from += partBytes) {
      const address = new URL(`/part/${randomUUID()}`, url).href
      unsent.set(address, body.subarray(from, from + partBytes))
      addresses.push(address)
    }
    return addresses
  }

  async function answer(route: Route) {
    const part = unsent.get(route.request().url())
    if (unsent.delete(route.request().url())) return route.fulfill({ body: part })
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
    const headers = Object.fromEntries(response.headers)
    const body = Buffer.from(await response.arrayBuffer())
    const isSplit = route.request().resourceType() === 'fetch' && body.length > partBytes
    if (isSplit) headers['x-later-parts'] = holdLaterParts(route.request().url(), body).join(' ')
    return route.fulfill({
      status: response.status,
      headers,
      body: isSplit ? body.subarray(0, partBytes) : body,
    })
  }

  return { session, protocol, answer }
}
