import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { writeRingHead } from '../support/ring-heads'
import { csvOf } from '../support/synthetic-scans'
import { expect, test } from './support/app'
import { button, fromMenu, patiently } from './support/screens'
import { paneOf } from './support/viewer'

test('scans with no mask are segmented, corrected by a scribble and accepted', async ({
  app,
  folder,
}) => {
  const { page } = app
  const path = join(folder, 'manifest.csv')
  const { flair, t1ce, mask } = await writeRingHead(folder, 0)
  // The segmenter cannot read P1's only sequence.
  writeFileSync(
    path,
    csvOf([
      { patient: 'P0', flair, t1ce, adc: '', mask: '' },
      { patient: 'P1', flair: '', t1ce: '', adc: flair, mask },
    ]),
  )
  await app.createWorkspace(join(folder, 'workspace'))
  await app.call('cohorts.importManifest', { path: await app.admit(path) })
  await app.menu('review')
  await fromMenu(page, 'Segment', /automatically/)
  const dialog = page.getByRole('dialog')
  await dialog.getByText('Only the 1 exam with no mask').click()
  await button(dialog, 'Segment').click()
  const card = page.getByRole('option', { name: /P0/ })
  await expect(card).toContainText('Automatic', patiently)

  await expect(page.getByRole('alert')).toContainText(/Made 1 .*could not be segmented:P1/)
  await expect(page.locator('.toasts .success-tone')).toHaveCount(0)

  await fromMenu(page, 'Segment', /Compare/)
  await expect(button(dialog, 'glioma Second reader')).toBeVisible()
  await app.willChoose(mask)
  await app.willChoose(mask)
  await button(dialog, 'Compare two files…').click()
  await expect(dialog.getByRole('row', { name: /^whole/ })).toContainText('1.000')
  await expect(dialog).toContainText(`Compared ${mask}`)
  await page.keyboard.press('Escape')

  await card.click()
  await page.keyboard.press('m')
  await page.getByRole('button', { name: /^oedema/ }).click()
  const readOut = page.getByRole('group', { name: 'Under the cursor' })
  await expect(readOut).toContainText('necrosis')
  await paneOf(page, 'Axial').press(' ')
  await expect(readOut).toContainText('oedema', { timeout: 60_000 })
  await page.keyboard.press('Control+z')
  await expect(readOut).toContainText('necrosis')
  await page.keyboard.press('Control+y')
  await button(page, /^Save and accept/).click()
  await expect
    .poll(() => app.call('viewing.review', {}))
    .toContainEqual(
      expect.objectContaining({ subject: 'P0', verdict: 'accepted', maskStatus: 'edited' }),
    )
})
