import { howToGetABrowser, installedChromium, installedElectron } from '../../host/installed.js'

export default async function announce() {
  if (installedElectron()) return console.log('The window tests run in Electron.')
  if (await installedChromium()) {
    return console.log('Electron is not installed: the window tests run in Chromium, on the host.')
  }
  if (process.env.CI) throw new Error(`The window tests need a browser. ${howToGetABrowser}`)
  console.log(`The window tests (test/e2e) are skipped: there is no browser. ${howToGetABrowser}`)
}
