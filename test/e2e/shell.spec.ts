import { readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { expect, test } from './support/app'

test('a workspace is offered again after a restart, with the theme and the help', async ({
  launch,
  folder,
}) => {
  const first = await launch()
  await first.willChoose(folder)
  await first.page.getByRole('button', { name: 'Open workspace' }).click()
  await expect(first.page.getByRole('alert')).toContainText('workspace')
  await first.checkAccessibility()
  await first.createWorkspace(join(folder, 'Glioma 2026'))
  await first.quit()

  const app = await launch()
  const { page } = app
  await app.menu('theme')
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'light')
  await page.getByRole('button', { name: /^Glioma 2026/ }).click()
  await expect(page.getByRole('contentinfo')).toContainText('Glioma 2026')
  await app.menu('help')
  await page.getByRole('option', { name: 'Shortcuts' }).click()
  await page.getByRole('link', { name: 'viewer', exact: true }).click()
  await expect(page.getByRole('heading', { level: 1, name: /viewer/i })).toBeVisible()
  await app.checkAccessibility()
})

test('the page reaches only what the user chose, and no network', async ({
  app,
  folder,
  problems,
}) => {
  const { page } = app
  const path = join(folder, 'workspace')
  await expect(app.call('workspace.create', { path })).rejects.toThrow('was not chosen')
  await expect(app.call('viewing.voxels', { key: '../workspace' })).rejects.toThrow('key')
  await expect(app.call('constructor' as never, {} as never)).rejects.toThrow('no call named')
  expect(await page.evaluate(`[typeof require, typeof process, ...Object.keys(gyrus)]`)).toEqual([
    'undefined',
    'undefined',
    'invoke',
    'subscribe',
    'admitDropped',
  ])
  expect(await page.evaluate(`gyrus.admitDropped(new File([], 'made-up.csv'))`)).toBe('')

  let connections = 0
  const server = createServer((_request, response) => response.end()).on(
    'connection',
    () => connections++,
  )
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`
  try {
    const home = page.url()
    expect(
      await page.evaluate(
        (url) =>
          fetch(url).then(
            () => 'sent',
            () => 'refused',
          ),
        address,
      ),
    ).toBe('refused')

    const reportPath = await app.admit(join(folder, 'report.html'))
    writeFileSync(
      reportPath,
      `<h1>Report</h1><img src="${address}"><script>fetch('${address}')</script>`,
    )
    await app.willChoose(join(folder, 'report.pdf'))
    await app.call('shell.printToPdf' as never, { reportPath, name: 'report.pdf' } as never)
    expect(readFileSync(join(folder, 'report.pdf'), 'latin1')).toMatch(/^%PDF/)

    await page.evaluate((url) => location.assign(url), address)
    await page.waitForTimeout(500)
    expect(page.url()).toBe(home)
    expect(connections).toBe(0)
  } finally {
    server.close()
  }
  const refusals = problems.splice(0)
  expect(refusals.length).toBeGreaterThan(0)
  for (const refusal of refusals) expect(refusal).toMatch(/Content Security Policy/)
})

test('the job tray shows a running job, and cancels it', async ({ app }) => {
  const { page } = app
  await page.getByRole('button', { name: 'Try the demo' }).click()
  await expect(page.getByRole('progressbar', { name: /synthetic/ })).toBeVisible()
  await page.getByRole('button', { name: 'Cancel' }).click()
  await expect(page.getByRole('contentinfo')).toContainText('Cancelled')
  await app.menu('jobs')
  await app.checkAccessibility()
  await page.getByRole('dialog').getByRole('button', { name: 'Dismiss' }).click()
  await expect(page.getByRole('dialog')).toContainText('will be listed here')
})
