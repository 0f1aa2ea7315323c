import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { writeRingHead } from '../support/ring-heads'
import { expect, test } from './support/app'
import { button, fromMenu, patiently } from './support/screens'
import { paneOf } from './support/viewer'

test('scans with no mask are segmented, corrected by a scribble and accepted', async ({
  app,
  folder,
}) => {
  const { page } = app
  const path = join(folder, 'manifest.csv')
  const { flair, t1ce } = await writeRingHead(folder, 0)
  // The segmenter cannot read P1's only sequence.
  writeFileSync(path, `patient,flair,t1ce,adc\nP0,${flair},${t1ce},\nP1,,,${flair}`)
  await app.createWorkspace(join(folder, 'workspace'))
  await app.call('cohorts.importManifest', { path: await app.admit(path) })
  await app.menu('review')
  await fromMenu(page, 'Segment', /automatically/)
  await button(page.getByRole('dialog'), 'Segment').click()
  const card = page.getByRole('option', { name: /P0/ })
  await expect(card).toContainText('Automatic', patiently)

  await expect(page.getByRole('alert')).toContainText(/Made 1 .*could not be segmented:P1/)
  await expect(page.locator('.toasts .success-tone')).toHaveCount(0)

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
  await expect(page.locator('.viewer > header').getByText('Accepted')).toBeVisible()
  expect(await app.call('viewing.review', {})).toMatchObject([
    { subject: 'P1', verdict: null },
    { verdict: 'accepted', maskStatus: 'edited' },
  ])
})
