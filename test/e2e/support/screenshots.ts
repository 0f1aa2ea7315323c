// `npm run screenshots`: the pictures of docs/images/, from the synthetic demo cohort.
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { chromium } from '@playwright/test'
import { howToGetABrowser, installedChromium, packagePath } from '../../host/installed.js'
import { inHost } from './drivers'
import { button, patientRows, patiently } from './screens'

const executablePath = await installedChromium()
if (!executablePath) throw new Error(`No browser was found. ${howToGetABrowser}`)
const imagesPath = join(packagePath, 'docs', 'images')
mkdirSync(imagesPath, { recursive: true })
const userDataPath = mkdtempSync(join(tmpdir(), 'gyrus-screenshots-'))
// Without coloured fringes on text, the pictures are smaller and scale better.
const browser = await chromium.launch({ executablePath, args: ['--disable-lcd-text'] })
const { page, menu, quit } = await inHost(browser, {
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
  await page.screenshot({ path: join(imagesPath, `${name}.png`) })
  console.log(`docs/images/${name}.png`)
}

try {
  await button(page, /^Try the demo/).click()
  await patientRows(page).nth(2).click()
  await page.getByText('No value has changed').waitFor()
  await shoot('cohort')

  await button(page, 'View').click()
  await page.locator('[data-drawn=surfaces]').waitFor()
  await shoot('viewer')

  await menu('study')
  await button(page, /^tumour-regions/i).click()
  await button(page, 'Measure').click()
  await button(page, 'Show the values').waitFor()
  await shoot('study')

  await button(page, 'Run the study').click()
  await page.getByRole('figure', { name: 'ROC curves' }).waitFor()
  await shoot('results')
} finally {
  await quit()
  await browser.close()
  rmSync(userDataPath, { recursive: true, force: true })
}
