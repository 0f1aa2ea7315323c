import { join } from 'node:path'
import { expect, test } from './support/app'
import { button } from './support/screens'

test('Help opens at the current screen, and is searched from the keyboard', async ({
  app,
  folder,
}) => {
  const { page } = app
  const help = page.getByRole('dialog', { name: 'Help' })
  const title = help.getByRole('heading', { level: 1 })
  await app.menu('help')
  await expect(title).toHaveText('Overview')
  await page.keyboard.press('Escape')
  await app.createWorkspace(join(folder, 'workspace'))
  await app.menu('models')
  await app.menu('help')
  await expect(title).toHaveText('The Models screen')

  await page.keyboard.type('brush size')
  const results = help.getByRole('listbox', { name: 'Search results' }).getByRole('option')
  await expect(results.first()).toContainText(/The viewer › Edit a mask.*change the size/)
  await expect(results.first()).toHaveAttribute('data-focused')
  await page.keyboard.press('Enter')
  await expect(help.getByRole('heading', { name: 'Edit a mask' })).toBeInViewport()
  await expect(title).not.toBeInViewport()
  await app.checkAccessibility()

  await help.getByRole('link', { name: 'only a first draft' }).click()
  await expect(title).toHaveText('Accuracy of the drawing tools')
  await page.keyboard.press('Control+f')
  await page.keyboard.type('correct a mask')
  await page.keyboard.press('Enter')
  await expect(title).toHaveText('Correcting masks')
  await expect(title).toBeInViewport()
  await button(help, 'Previous page').click()
  await page.keyboard.press('Control+f')
  await page.keyboard.type('zzzz')
  await expect(help).toContainText('Nothing was found')
  // The first Esc only clears the search.
  await page.keyboard.press('Escape')
  await help.getByRole('option', { name: 'Correcting masks' }).click()
  const command = help.getByText('gyrus cohort export-masks')
  await expect(command).toBeHidden()
  await help.getByRole('heading', { name: 'On the command line' }).click()
  await expect(command).toBeVisible()
  await button(help, 'Previous page').click()
  await expect(title).toHaveText('Accuracy of the drawing tools')
})
