import { existsSync, readFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const packagePath = fileURLToPath(new URL('../..', import.meta.url))

/** The app under test: this checkout, or the packed contents that GYRUS_APP names. */
export const appPath = () => process.env.GYRUS_APP ?? packagePath

export const electronPackagePath = join(packagePath, 'node_modules', 'electron')

/** Electron's binary, if it is here. Importing `electron` to ask would start its download. */
export function installedElectron() {
  const note = join(electronPackagePath, 'path.txt')
  if (!existsSync(note)) return undefined
  return [join(electronPackagePath, 'dist', readFileSync(note, 'utf8'))].find(existsSync)
}

export async function installedChromium() {
  const { chromium } = await import('playwright')
  const names = ['chromium', 'chromium-browser', 'google-chrome']
  return [
    process.env.CHROMIUM ?? '',
    ...(process.env.PATH ?? '').split(delimiter).flatMap((dir) => names.map((n) => join(dir, n))),
    chromium.executablePath(),
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
    'C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe',
  ].find(existsSync)
}

export const howToGetABrowser =
  'Install Chromium (`apt install chromium` or `npx playwright install chromium`), or set CHROMIUM to its path.'
