import { readFile } from 'node:fs/promises'
import { extname, join } from 'node:path'
import { protocol } from 'electron'
import type { Invoke } from '../contract/api'
import { toFault } from '../contract/errors'
import { packagePath } from '../services/installation'
import { isWithin } from '../services/workspace/files'
import { appOrigin, printOrigin, scheme } from './addresses'
import { reportsInPrint } from './print'

const bundlePath = join(packagePath, 'out', 'renderer')

const mediaTypes = new Map([
  ['.html', 'text/html; charset=utf-8'],
  ['.js', 'text/javascript'],
  ['.css', 'text/css'],
  ['.svg', 'image/svg+xml'],
  ['.png', 'image/png'],
  ['.woff2', 'font/woff2'],
])

// Figures and React Aria write inline styles. These are allowed, since no request can leave the
// app.
const denyByDefault =
  "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
// The PCA figure needs WebAssembly. Despite its name, `wasm-unsafe-eval` does not allow `eval`.
const pagePolicy = `${denyByDefault}; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'; font-src 'self'; img-src 'self' blob: data:; style-src 'self' 'unsafe-inline'`
const reportPolicy = `${denyByDefault}; font-src data:; img-src data:; style-src 'unsafe-inline'`

function respond(
  body: Uint8Array | string,
  headers: Record<string, string>,
  status = 200,
): Response {
  return new Response(body as BodyInit, {
    status,
    headers: {
      'content-security-policy': pagePolicy,
      'x-content-type-options': 'nosniff',
      'cache-control': 'no-store',
      ...headers,
    },
  })
}

const notFound = (): Response => respond('Not found', { 'content-type': 'text/plain' }, 404)

async function serveBundle(pathname: string): Promise<Response> {
  const path = join(bundlePath, decodeURIComponent(pathname))
  const type = mediaTypes.get(extname(path))
  if (!type || !isWithin(bundlePath, path)) return notFound()
  return respond(await readFile(path), { 'content-type': type })
}

/** Voxels are sent as a response body, since IPC would copy them twice more and block the page. */
async function serveVoxels(
  invoke: Invoke,
  kind: 'voxels' | 'labels',
  key: string,
): Promise<Response> {
  const { bytes, ...header } = await invoke(`viewing.${kind}`, { key })
  return respond(bytes, {
    'content-type': 'application/octet-stream',
    'x-voxels': encodeURIComponent(JSON.stringify(header)),
  })
}

async function route(invoke: Invoke, url: URL): Promise<Response> {
  // Node gives "null" as `url.origin` for a custom scheme.
  const origin = `${url.protocol}//${url.host}`
  if (origin === printOrigin) {
    const reportPath = reportsInPrint.get(url.pathname)
    if (!reportPath) return notFound()
    return respond(await readFile(reportPath), {
      'content-type': 'text/html; charset=utf-8',
      'content-security-policy': reportPolicy,
    })
  }
  if (origin !== appOrigin) return notFound()
  const [, folder, key] = url.pathname.split('/')
  if (folder === 'voxels' || folder === 'labels') return serveVoxels(invoke, folder, key)
  return serveBundle(url.pathname)
}

/** Must be called once, before the app is ready. */
export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([
    {
      scheme,
      privileges: { standard: true, secure: true, supportFetchAPI: true, codeCache: true },
    },
  ])
}

export function serveScheme(invoke: Invoke): void {
  protocol.handle(scheme, async (request) => {
    try {
      return await route(invoke, new URL(request.url))
    } catch (error) {
      return respond(JSON.stringify(toFault(error)), { 'content-type': 'application/json' }, 500)
    }
  })
}
