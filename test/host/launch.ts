import { randomUUID } from 'node:crypto'
import { mkdirSync } from 'node:fs'
import { register } from 'node:module'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Page } from 'playwright'
import { createElectron, type HostOptions } from './electron'
import { appPath } from './installed.js'

let hooked = false

/** Runs the built, unmodified desktop bundles in this process, with Chromium for their windows. */
export async function launchInHost(options: Omit<HostOptions, 'onExit'>) {
  if (!hooked) register('./hooks.js', import.meta.url)
  hooked = true
  mkdirSync(options.userDataPath, { recursive: true })
  let onExit = () => {}
  let onWindow = (_page: Page) => {}
  let onFailure = (_error: Error) => {}
  const exited = new Promise<void>((resolve) => (onExit = resolve))
  const opened = new Promise<Page>((resolve, reject) => ([onWindow, onFailure] = [resolve, reject]))
  const { module, becomeReady, workers, quit } = createElectron({
    ...options,
    onExit,
    onPage(page, shown) {
      options.onPage(page, shown)
      if (shown) page.once('load', onWindow)
    },
    onProblem(message) {
      options.onProblem(message)
      onFailure(new Error(message))
    },
  })

  const launch = randomUUID()
  const query = new URLSearchParams({ launch, exports: Object.keys(module).join() })
  Object.assign(globalThis, { [launch]: module })
  await import(`${pathToFileURL(join(appPath(), 'out', 'main', 'desktop.js'))}?${query}`)
  becomeReady()
  return { page: await opened, exited, workers, quit }
}
