// A reader's work on two visits of a large head with a skull, from the import to a saved mask.
import type { Locator, Page } from '@playwright/test'
import type { Driver } from './drivers'
import { button, fromMenu, tab } from './screens'
import { record, timeAction, timeClick } from './stopwatch'
import { paneOf } from './viewer'

const steps = 20

/** The tumour is at the cursor when an exam opens, and the cursor is here in the axial pane. */
async function tumourOn(pane: Locator) {
  const { x, y, width, height } = (await pane.boundingBox())!
  return [x + 0.39 * width, y + 0.55 * height]
}

const nextFrame = (page: Page) => page.evaluate(() => new Promise(requestAnimationFrame))

export async function timeLargeHead(
  { page, menu, willChoose }: Driver,
  size: string,
  manifestPath: string,
) {
  // The viewer fetches other scans ahead, which would count towards whatever came next.
  let fetching = 0
  page.on('request', () => fetching++)
  page.on('requestfinished', () => fetching--).on('requestfailed', () => fetching--)
  const time = async (name: string, act: () => Promise<unknown>, count = 1) => {
    do await page.waitForTimeout(200)
    while (fetching > 0)
    record(`${size}: ${name}`, (await timeAction(page, act)) / count)
  }
  const dialog = page.getByRole('dialog')
  const axial = paneOf(page, 'Axial')
  const cards = page.getByRole('option')

  await menu('import')
  await willChoose(manifestPath)
  await time('import plan', async () => {
    await button(dialog, 'Manifest or table…').click()
    await dialog.getByText('To be stored').waitFor()
  })
  await time('import two exams', async () => {
    await button(dialog, 'Import').click()
    await dialog.waitFor({ state: 'hidden' })
  })
  await time('Review', async () => {
    await menu('review')
    await cards.getByRole('img').nth(1).waitFor()
  })
  record(`${size}: open`, await timeClick(cards.first(), '[data-drawn]', 3, 'dblclick'))
  await page.locator('[data-drawn=surfaces]').waitFor()

  for (const plane of ['Axial', 'Sagittal']) {
    await paneOf(page, plane).focus()
    const scroll = async () => {
      for (let n = 0; n < steps; n++) {
        await page.keyboard.press(n < steps / 2 ? 'PageUp' : 'PageDown')
        await nextFrame(page)
      }
    }
    await time(`scroll one ${plane.toLowerCase()} slice`, scroll, steps)
  }
  const show = (sequence: string) => async () => {
    await page.getByRole('radio', { name: sequence }).click()
    await page.locator(`[data-drawn=${sequence}]`).first().waitFor()
  }
  await time('second sequence, aligned', show('flair'))
  await time('first sequence again', show('t1ce'))

  await time('timeline', async () => {
    await button(page, 'Visits side by side').click()
    await dialog.getByRole('img').nth(1).waitFor()
  })
  await page.keyboard.press('Escape')

  await tab(page, 'Segment')
  await time('start editing', async () => {
    await button(page, 'Edit this version').click()
    await button(page, 'Fill holes').waitFor()
  })
  const [x, y] = await tumourOn(axial)
  await axial.press('b')
  await page.mouse.move(x, y)
  await page.mouse.down()
  const paint = async () => {
    for (let n = 1; n <= steps; n++) {
      await page.mouse.move(x + 3 * n, y + n)
      await nextFrame(page)
    }
  }
  await time('one move of the brush', paint, steps)
  await time('end of a stroke', () => page.mouse.up())
  await time('undo', () => page.keyboard.press('Control+z'))
  for (const [name, key] of Object.entries({ threshold: 't', grow: 'g' })) {
    await axial.press(key)
    await time(name, () => axial.press(' '))
    await page.keyboard.press('Control+z')
  }
  await page.getByRole('button', { name: /^(oedema|label 2)/ }).click()
  await time('fill holes', () => button(page, 'Fill holes').click())
  await time('smooth', () => fromMenu(page, 'Smooth or resize by', 'Smooth'))
  await time('prepare scribbles', () => axial.press('k'))
  await time('a scribble', () => axial.press(' '))
  await time('save a version', () => button(page, 'Save version').click())
  await button(page, 'Stop editing').click()
  await tab(page, 'Overlay')
  await time('ring and rim', async () => {
    await button(page, 'Show').click()
    await page.getByRole('option', { name: /^rim/ }).waitFor()
  })

  await button(page, 'Back').click()
  await fromMenu(page, 'Segment', /automatically/)
  await time('segment two exams', async () => {
    await button(dialog, 'Segment').click()
    await page.getByText(/^Made 2/).waitFor()
  })
}
