import type { Locator, Page } from '@playwright/test'
import { type App, expect } from './app'

/** Runs take seconds on an idle machine, and minutes on one that is shared. */
export const patiently = { timeout: 600_000 }

export const button = (within: Page | Locator, name: string | RegExp) =>
  within.getByRole('button', { name, exact: true })

export const tab = (page: Page, name: string | RegExp) => page.getByRole('tab', { name }).click()

export const patientRows = (page: Page) =>
  page.getByRole('grid', { name: 'Patients' }).locator('[aria-selected]')

/** Chooses from the list whose label ends with `label`. */
export async function choose(page: Page, label: string, option: string | RegExp) {
  await page
    .getByRole('button', { name: new RegExp(`${label}$`) })
    .and(page.locator('[aria-haspopup]'))
    .click()
  await page.locator('.popover').getByRole('option', { name: option }).click()
}

export async function fromMenu(page: Page, menu: string | RegExp, item: string | RegExp) {
  await button(page, menu).click()
  await page.getByRole('menuitem', { name: item }).click()
}

export async function confirmImport(page: Page) {
  await button(page.getByRole('dialog'), 'Import').click()
  await expect(page.getByRole('dialog')).toBeHidden(patiently)
}

/** Waits for the results of the run with this number. */
export async function expectRun(page: Page, id: number) {
  await expect(
    page.getByRole('option', { selected: true, name: new RegExp(`#${id} (AUC|C-index)`) }),
  ).toBeVisible(patiently)
  await expect(page.getByRole('region', { name: 'Headline' })).toBeVisible()
}

/** Does something that asks where to save, and waits until it says that it has. */
export async function saving(app: App, path: string, act: () => Promise<void>) {
  await app.willChoose(path)
  await act()
  await expect(app.page.getByRole('region', { name: 'Messages' })).toContainText(path, patiently)
  return path
}

export async function checkAccessibility(app: App) {
  // React Aria's spoken word on a busy button stays for seven seconds, even after the button has gone.
  await app.page.evaluate(() => {
    for (const spoken of document.querySelectorAll('[data-live-announcer] [aria-labelledby]'))
      spoken.remove()
  })
  await app.checkAccessibility()
}
