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

let lastFolder = homedir()
const { page, exited }: { page: Page; exited: Promise<void> } = await launchInHost({
  context,
  userDataPath,
  async answerDialog({ title, buttons, defaultPath = sep }) {
    const value = join(lastFolder, defaultPath)
    const answers = (await page.evaluate(askInPage, { title, value, buttons })) as string[]
    if (buttons || answers.length === 0) return answers
    lastFolder = dirname(resolve(answers[0]))
    return [resolve(answers[0])]
  },
  onPage: (opened) => opened.on('pageerror', console.error),
  onProblem: console.error,
  onReveal: console.log,
})
await Promise.all(blankPages.map((blank) => blank.close()))
await exited
await context.close()
