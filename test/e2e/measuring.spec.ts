import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Locator } from '@playwright/test'
import { worldToIndex } from '../../main/engine/image/geometry'
import { permuteGrid } from '../../main/engine/image/orient'
import { rotation } from '../../main/engine/registration/transform'
import { writeVolume } from '../../main/formats/image'
import { centredGrid, maskOf, sampled } from '../support/ball-head'
import { expect, test } from './support/app'
import { button, choose, tab } from './support/screens'
import { drag, findPixels, openExam, paneOf, pressAndMove } from './support/viewer'

// Oblique, with three voxel sizes, and stored in another order than the screen's.
const tilted = centredGrid([80, 56, 21], [1.2, 2, 5], rotation([0.35, -0.2, 0.25]))
const grid = permuteGrid(tilted, [1, 0, 2], [-1, 1, -1])

/** A block of 30 x 10 x 5 voxels, which is 36 x 20 x 25 mm and holds 18 ml. */
function inBlock(pointMm) {
  const [x, y, z] = worldToIndex(tilted, pointMm).map(Math.round)
  return x >= 40 && x < 70 && y >= 14 && y < 24 && z >= 8 && z < 13
}

const bright = { level: 180 }

test('an oblique, anisotropic scan is measured, grown in and aligned by dragging', async ({
  app,
  folder,
}) => {
  const { page } = app
  const scan = sampled(grid, (point) => (inBlock(point) ? 300 : 100 + 20 * Math.sin(point[0] / 9)))
  await writeVolume(join(folder, 'scan.nii'), scan)
  const cutShort = scan.voxels.map((value, at) => (at < scan.voxels.length / 5 ? 0 : value))
  await writeVolume(join(folder, 'short.nii'), { grid, voxels: cutShort })
  await writeVolume(join(folder, 'mask.nii'), maskOf(grid, inBlock))
  const path = await app.admit(join(folder, 'manifest.csv'))
  writeFileSync(path, 'patient,t1,t2,dwi,mask\nP,scan.nii,scan.nii,short.nii,mask.nii')
  await app.createWorkspace(join(folder, 'workspace'))
  await app.call('cohorts.importManifest', { path })
  // With a second cohort, a call that names none is refused.
  await app.call('cohorts.importManifest', { path, cohort: 'other' })
  await app.menu('review')
  await openExam(page, 'P')
  const [axial, coronal] = [paneOf(page, 'Axial'), paneOf(page, 'Coronal')]
  await page.getByText('Smooth between voxels').click()
  await page.getByRole('radio', { name: 'Hidden' }).click()
  await page.getByRole('textbox', { name: 'White at' }).fill('300')
  await page.keyboard.press('Enter')

  const measurements = page.getByRole('list', { name: 'Measurements' }).getByRole('listitem')
  /** Each end is found to a pixel, which is under 0.4 mm. */
  async function expectMm(place: number, ...expected: number[]) {
    const text = (await measurements.nth(place).textContent())!
    const numbers = text.match(/[\d.]+/g)!.map(Number)
    expected.forEach((mm, n) => expect(Math.abs(numbers[n] - mm), text).toBeLessThan(0.5))
    return numbers
  }
  async function measureDiagonal(pane: Locator) {
    const { left, top, right, bottom } = await findPixels(pane, bright)
    await drag(pane, [left, top], [right, bottom])
  }

  await test.step('a sequence that covers less is shown at the same place and scale', async () => {
    const before = await findPixels(coronal, bright)
    await page.getByRole('radio', { name: 'dwi' }).click()
    await expect(coronal.locator('[data-drawn=dwi]')).toBeVisible()
    const after = await findPixels(coronal, bright)
    expect(Math.hypot(after.left - before.left, after.top - before.top)).toBeLessThan(2)
    await page.getByRole('radio', { name: 't1' }).click()
    await expect(coronal.locator('[data-drawn=t1]')).toBeVisible()
  })

  await test.step('zooming keeps the point under the pointer, and the slider changes the slice', async () => {
    const before = await findPixels(axial, bright)
    await axial.hover({ position: { x: before.left, y: before.top } })
    await page.keyboard.down('Control')
    await page.mouse.wheel(0, -200)
    await page.keyboard.up('Control')
    await expect
      .poll(async () => (await findPixels(axial, bright)).count)
      .toBeGreaterThan(1.5 * before.count)
    const after = await findPixels(axial, bright)
    expect(Math.hypot(after.left - before.left, after.top - before.top)).toBeLessThan(2)
    await page.keyboard.down('Control')
    await page.mouse.wheel(0, 200)
    await page.keyboard.up('Control')

    const slider = page.getByRole('slider', { name: 'Axial slice of t1' })
    await slider.fill('3')
    await expect(axial).toHaveAccessibleName(/slice 3 of 21/)
    expect((await findPixels(axial, bright)).count).toBe(0)
    await slider.fill('11')
  })

  await test.step('rulers', async () => {
    await axial.press('r')
    await measureDiagonal(axial)
    await expectMm(0, Math.hypot(36, 20))
    await axial.press('+')
    await measureDiagonal(coronal)
    await expectMm(1, Math.hypot(36, 25))
  })

  await test.step('two diameters, of which the second is drawn askew', async () => {
    await axial.press('d')
    const { left, top, right, bottom, x, y } = await findPixels(axial, bright)
    await drag(axial, [left, y], [right, y])
    await drag(axial, [x, top], [x + 40, bottom])
    const [long, short, product] = await expectMm(2, 36, 20)
    expect(product).toBe(Math.round(long * short))
    const slice = await axial.getAttribute('aria-label')
    await axial.press('PageUp')
    await button(measurements.nth(2), /Axial$/).click()
    await expect(axial).toHaveAccessibleName(slice!)
    await axial.press('Delete')
    await button(page, 'Remove measurement 1').click()
    await expect(measurements).toHaveText([/Coronal$/])
    await axial.press('-')
  })

  await test.step('Grow shows what it will take, and takes it only on release', async () => {
    const block = await findPixels(axial, bright)
    await axial.press('g')
    await button(page, 'Clear this label').click()
    const volume = button(page, /^label 1/)
    const coloured = () => findPixels(axial, { level: 0, isGrey: false })
    await pressAndMove(axial, [block.x, block.y], [block.left - 30, block.bottom + 30])
    await expect.poll(async () => (await coloured()).count / block.count).toBeCloseTo(1, 1)
    await expect(volume).toContainText('0.00 ml')
    await page.mouse.up()
    await expect(volume).toContainText('18.0 ml')
    await button(page, 'Save version').click()
    await button(page, 'Stop editing').click()
    await axial.press('l')
  })

  await test.step('in colour, the compared scan is green and follows the pointer', async () => {
    await tab(page, 'Align')
    await choose(page, 'Scan to compare with t1', 't2')
    await button(page, 'Register and compare').click()
    await page.getByRole('radio', { name: 'Colours' }).click()
    const fixed = await findPixels(axial, { ...bright, channel: 0 })
    async function expectGreenAt(x: number, y: number) {
      const green = await findPixels(axial, { ...bright, channel: 1 })
      expect(Math.hypot(green.x - x, green.y - y)).toBeLessThan(2)
      // It has stayed in its own slice.
      expect(green.count / fixed.count).toBeCloseTo(1, 1)
      expect(await findPixels(axial, { ...bright, channel: 0 })).toEqual(fixed)
    }
    await expectGreenAt(fixed.x, fixed.y)
    expect((await findPixels(axial, { level: 0, isGrey: false })).count).toBe(0)

    await axial.press('v')
    const { width, height } = (await axial.boundingBox())!
    const [dx, dy] = [fixed.x - width / 2, fixed.y - height / 2]
    const quarterTurned = [width / 2 + dy, height / 2 - dx]
    await page.keyboard.down('Alt')
    await drag(axial, [fixed.x, fixed.y], quarterTurned)
    await page.keyboard.up('Alt')
    await expectGreenAt(quarterTurned[0], quarterTurned[1])
    await drag(axial, quarterTurned, [quarterTurned[0] + 20, quarterTurned[1] + 30])
    await expectGreenAt(quarterTurned[0] + 20, quarterTurned[1] + 30)
    await button(page, 'Reset').click()
  })

  await button(page, /^Accept/).click()
  await expect(page.locator('.viewer > header').getByText('Accepted')).toBeVisible()
})
