import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { test as base, type Browser, chromium, expect, type Locator } from '@playwright/test'
import type { AxeResults } from 'axe-core'
import type { CallInput, CallName, CallOutput } from '../../../main/contract/api'
import { fromReply } from '../../../main/contract/errors'
import { browserSwitches } from '../../host/electron'
import { howToGetABrowser, installedChromium, installedElectron } from '../../host/installed.js'
import { type Driver, inElectron, inHost, type Launch } from './drivers'

export { expect }

const axeSource = readFileSync(
  createRequire(import.meta.url).resolve('axe-core/axe.min.js'),
  'utf8',
)

function appOn(driver: Driver) {
  const { page } = driver

  /** Calls the API as the page would, to set a test up or to check on it. */
  async function call<Name extends CallName>(name: Name, input: CallInput<Name>) {
    const reply = await page.evaluate(
      ([name, input]) => Reflect.get(window, 'gyrus').invoke(name, input),
      [name, input] as [string, unknown],
    )
    return fromReply<CallOutput<Name>>(reply)
  }

  return {
    ...driver,
    call,

    /** Chooses a path in a dialog, so that `call` may name it. */
    async admit(path: string) {
      await driver.willChoose(path)
      await call('shell.chooseFolder' as never, { title: 'Test' } as never)
      return path
    },

    async createWorkspace(path: string) {
      await driver.willChoose(path)
      await page.getByRole('button', { name: 'New workspace' }).click()
      await expect(page.getByRole('navigation')).toBeVisible()
    },

    async drop(target: Locator, ...files: string[]) {
      for (const path of files) await driver.willDrop(path)
      const box = await target.boundingBox()
      if (!box) throw new Error('The drop target is not visible')
      const session = await page.context().newCDPSession(page)
      const at = { x: box.x + box.width / 2, y: box.y + box.height / 2 }
      for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
        const data = { items: [], files, dragOperationsMask: 1 }
        await session.send('Input.dispatchDragEvent', { type, ...at, data })
      }
      await session.detach()
    },

    /** Fails if axe-core finds anything serious in what is on screen. */
    async checkAccessibility() {
      await page.evaluate(`window.axe || (() => {${axeSource}\n})(); undefined`)
      const { violations } = await page.evaluate<AxeResults>(
        `axe.run({ resultTypes: ['violations'] }).then(({ violations }) => ({ violations }))`,
      )
      const serious = violations
        .filter(({ impact }) => impact === 'serious' || impact === 'critical')
        .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)
      expect(serious).toEqual([])
    },
  }
}

export type App = ReturnType<typeof appOn>

/** Chromium for the host. There is none where Electron is installed. */
export async function startHostBrowser() {
  const executablePath = installedElectron() ? undefined : await installedChromium()
  return executablePath ? chromium.launch({ executablePath, args: browserSwitches }) : undefined
}

/** Starts Gyrus with its profile in the folder, and waits until its page listens. */
export async function startApp(
  hostBrowser: Browser | undefined,
  folder: string,
  given: Pick<Launch, 'onProblem' | 'scaleFactor'>,
) {
  const options: Launch = {
    ...given,
    userDataPath: join(folder, 'profile'),
    watch(page) {
      page.setDefaultTimeout(30_000)
      page.on('pageerror', (error) => given.onProblem(error.stack ?? error.message))
      page.on('console', (line) => line.type() === 'error' && given.onProblem(line.text()))
    },
  }
  const driver = await (hostBrowser
    ? inHost(hostBrowser, options)
    : inElectron(installedElectron()!, options))
  // A menu command that is sent before the page listens is lost.
  await driver.page.getByRole('button').first().waitFor()
  await driver.page.evaluate(
    () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))),
  )
  return appOn(driver)
}

interface Fixtures {
  /** An empty folder, removed after the test. */
  folder: string
  /** Any of these fails the test. One that expects a problem takes it out. */
  problems: string[]
  /** Starts Gyrus; after `quit`, again with the same profile. */
  launch: (options?: Pick<Launch, 'scaleFactor'>) => Promise<App>
  app: App
}

/* eslint-disable no-empty-pattern -- Playwright reads a fixture's needs from this pattern. */
export const test = base.extend<Fixtures, { hostBrowser: Browser | undefined }>({
  hostBrowser: [
    async ({}, use) => {
      const browser = await startHostBrowser()
      await use(browser)
      await browser?.close()
    },
    { scope: 'worker' },
  ],

  async folder({}, use) {
    const path = mkdtempSync(join(tmpdir(), 'gyrus-e2e-'))
    await use(path)
    rmSync(path, { recursive: true, force: true, maxRetries: 5 })
  },

  async problems({}, use) {
    const problems: string[] = []
    await use(problems)
    expect(problems, 'console errors').toEqual([])
  },

  async launch({ hostBrowser, folder, problems }, use, testInfo) {
    testInfo.skip(!installedElectron() && !hostBrowser, howToGetABrowser)
    const drivers: Driver[] = []
    await use(async (options) => {
      const onProblem = (message: string) => void problems.push(message)
      const app = await startApp(hostBrowser, folder, { onProblem, ...options })
      drivers.push(app)
      return app
    })
    for (const { page, quit } of drivers.filter(({ page }) => !page.isClosed())) {
      if (testInfo.errors.length > 0)
        await page.screenshot({ path: testInfo.outputPath('end.png') })
      await quit()
    }
  },

  app: async ({ launch }, use) => use(await launch()),
})
