// `npm run start:chromium`: the desktop bundles in a Chromium window, through the test host.
import { readdir } from 'node:fs/promises'
import { homedir } from 'node:os'
import { dirname, join, resolve, sep } from 'node:path'
import { chromium, type Page } from 'playwright'
import { browserSwitches } from './electron'
import { howToGetABrowser, installedChromium } from './installed.js'
import { launchInHost } from './launch'
import { askInPage } from './path-dialog.js'

function stop(message: string): never {
  console.error(message)
  process.exit(1)
}

const executablePath = await installedChromium()
if (!executablePath) stop(`No browser was found. ${howToGetABrowser}`)
if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
  stop('There is no display to open a window on. `npm run demo` runs a study without one.')
}

const userDataPath = join(homedir(), '.gyrus-chromium')
const context = await chromium.launchPersistentContext(join(userDataPath, 'browser'), {
  executablePath,
  headless: false,
  viewport: null,
  // Chromium cannot sandbox itself as root.
  chromiumSandbox: process.getuid?.() !== 0,
  args: ['--window-size=1440,960', ...browserSwitches],
})
const blankPages = context.pages()
await context.exposeFunction('__completePath', async (typed: string) => {
  const folder = typed.endsWith(sep) ? typed : dirname(typed)
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => [])
  return entries.map((entry) => join(folder, entry.name) + (entry.isDirectory() ? sep : ''))
})

const { page, exited }: { page: Page; exited: Promise<void> } = await launchInHost({
  context,
  userDataPath,
  async answerDialog({ title, buttons, detail, defaultPath: value }) {
    const answers = (await page.evaluate(askInPage, { title, detail, value, buttons })) as string[]
    return buttons ? answers : answers.map((path) => resolve(path))
  },
  // With no listener, Playwright would answer the browser's "Leave site?" for the user.
  onPage: (opened) => opened.on('pageerror', console.error).on('dialog', () => undefined),
  onProblem: console.error,
  onReveal: console.log,
})
await Promise.all(blankPages.map((blank) => blank.close()))
await exited
await context.close()
