import { basename } from 'node:path'
import { _electron, type Browser, type Page } from '@playwright/test'
import { type Command, commands } from '../../../main/contract/commands'
import { appPath } from '../../host/installed.js'
import { launchInHost } from '../../host/launch'

/** What tests cannot do through the page alone, and Electron and the host do differently. */
export interface Driver {
  readonly page: Page
  /** Sets what the user will choose in the next file dialog. */
  readonly willChoose: (...paths: string[]) => Promise<void>
  /** Sets the button for the next question. Otherwise the first is pressed. */
  readonly willAnswer: (label: string) => Promise<void>
  readonly willDrop: (path: string) => Promise<unknown>
  readonly menu: (command: Command) => Promise<void>
  /** Presses the window's close button, which may lead to a question. */
  readonly requestClose: () => Promise<void>
  readonly quit: () => Promise<void>
  /** Ends the main process with no warning. In the host, that is the caller's own process. */
  readonly kill: () => void
}

export interface Launch {
  readonly userDataPath: string
  /** Device pixels for each CSS pixel: 2 on a HiDPI screen. */
  readonly scaleFactor?: number
  readonly watch: (page: Page) => void
  readonly onProblem: (message: string) => void
}

export async function inElectron(executablePath: string, launch: Launch): Promise<Driver> {
  const app = await _electron.launch({
    executablePath,
    // Playwright would turn off the sandbox that the app ships with. Chromium has none for root.
    chromiumSandbox: process.getuid?.() !== 0,
    args: [
      appPath(),
      `--user-data-dir=${launch.userDataPath}`,
      ...(launch.scaleFactor ? [`--force-device-scale-factor=${launch.scaleFactor}`] : []),
    ],
  })
  const page = await app.firstWindow()
  launch.watch(page)
  await app.evaluate(({ dialog }) => {
    const answers: string[][] = []
    const labels: string[] = []
    Object.assign(dialog, {
      answers,
      async showOpenDialog() {
        const filePaths = answers.shift() ?? []
        return { canceled: filePaths.length === 0, filePaths }
      },
      async showSaveDialog() {
        const [filePath = ''] = answers.shift() ?? []
        return { canceled: !filePath, filePath }
      },
      labels,
      showMessageBox: async (_window: unknown, { buttons }: { buttons: string[] }) => ({
        response: buttons.indexOf(labels.shift() ?? buttons[0]),
      }),
    })
  })
  return {
    page,
    willChoose: (...paths) =>
      app.evaluate(({ dialog }, chosen) => void Reflect.get(dialog, 'answers').push(chosen), paths),
    willAnswer: (label) =>
      app.evaluate(({ dialog }, next) => void Reflect.get(dialog, 'labels').push(next), label),
    willDrop: async () => undefined,
    menu: (command) =>
      app.evaluate(({ Menu }, id) => {
        Menu.getApplicationMenu()?.getMenuItemById(id)?.click()
      }, command),
    requestClose: () =>
      app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close()),
    quit: () => app.close(),
    kill: () => void app.process().kill('SIGKILL'),
  }
}

export async function inHost(browser: Browser, launch: Launch): Promise<Driver> {
  const context = await browser.newContext({
    viewport: { width: 1280, height: 800 },
    deviceScaleFactor: launch.scaleFactor,
  })
  const answers: string[][] = []
  const labels: string[] = []
  const { page, exited, quit } = await launchInHost({
    ...launch,
    context,
    answerDialog: async ({ buttons }) =>
      buttons ? [labels.shift() ?? buttons[0]] : (answers.shift() ?? []),
    onPage: launch.watch,
    onReveal: () => undefined,
  })
  return {
    page,
    willChoose: async (...paths) => void answers.push(paths),
    willAnswer: async (label) => void labels.push(label),
    willDrop: (path) =>
      page.evaluate(`window.__fromHost.willDrop(...${JSON.stringify([basename(path), path])})`),
    menu: (command) =>
      page.keyboard.press(commands[command].accelerator.replace('CmdOrCtrl', 'Control')),
    requestClose: async () => void quit(),
    kill: () => void process.kill(process.pid, 'SIGKILL'),
    async quit() {
      quit()
      await exited
      await context.close()
    },
  }
}
