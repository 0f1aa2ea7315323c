// `npm run screenshots`: the pictures of docs/images/, from the synthetic demo.
// To save time, give it the workspace of a `gyrus demo` that has been run already.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { chromium } from '@playwright/test'
import { howToGetABrowser, installedChromium, packagePath } from '../../host/installed.js'
import { inHost } from './drivers'
import { button, patiently, tab } from './screens'

const demoPath = process.argv.at(2)
const shownPatient = 'synthetic-012'

const executablePath = await installedChromium()
if (!executablePath) throw new Error(`No browser was found. ${howToGetABrowser}`)
const imagesPath = join(packagePath, 'docs', 'images')
mkdirSync(imagesPath, { recursive: true })
const userDataPath = mkdtempSync(join(tmpdir(), 'gyrus-screenshots-'))
// Without coloured fringes on text, the pictures are smaller and scale better.
const browser = await chromium.launch({ executablePath, args: ['--disable-lcd-text'] })
const { page, menu, willChoose, quit } = await inHost(browser, {
  userDataPath,
  watch: (page) => page.setDefaultTimeout(patiently.timeout),
  onProblem: console.error,
})

async function shoot(name: string) {
  await page
    .getByRole('region', { name: 'Messages' })
    .locator('.notice')
    .waitFor({ state: 'detached' })
  await page.mouse.move(0, 0)
  // Thumbnails arrive one by one, so wait until the screen has stopped changing.
  let [earlier, picture] = [Buffer.alloc(0), await page.screenshot()]
  for (let tries = 0; tries < 20 && !picture.equals(earlier); tries++) {
    await page.waitForTimeout(2000)
    ;[earlier, picture] = [picture, await page.screenshot()]
  }
  writeFileSync(join(imagesPath, `${name}.png`), picture)
  console.log(`docs/images/${name}.png`)
}

try {
  if (demoPath) await willChoose(resolve(demoPath))
  await button(page, demoPath ? /^Open workspace/ : /^Try the demo/).click()
  await page.getByRole('grid', { name: 'Patients' }).getByText(shownPatient).click()
  await page.getByText('No value has changed').waitFor()
  await shoot('cohort')

  await button(page, 'View').first().click()
  await page.locator('[data-drawn=surfaces]').waitFor()
  await shoot('viewer')

  await menu('review')
  await page.getByText('Automatic').filter({ visible: true }).first().waitFor()
  await shoot('review')

  await menu('study')
  await button(page, /^tumour-survival/i).click()
  await button(page, 'Run the study').and(page.locator(':enabled')).waitFor()
  await shoot('study')

  await menu('results')
  await page.locator('.drawing > svg').filter({ visible: true }).first().waitFor()
  await shoot('results')

  await menu('models')
  await tab(page, 'External validation')
  await page.getByText('The last validation').waitFor()
  await shoot('models')
} finally {
  await quit()
  await browser.close()
  rmSync(userDataPath, { recursive: true, force: true })
}
