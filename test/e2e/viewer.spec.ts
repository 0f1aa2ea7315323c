import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { indexOf } from '../../main/engine/editing/slices'
import { distance } from '../../main/engine/editing/vectors'
import { indexToWorld } from '../../main/engine/image/geometry'
import { permuteGrid } from '../../main/engine/image/orient'
import { rotation } from '../../main/engine/registration/transform'
import { readSegmentation } from '../../main/formats/segmentation'
import { centredGrid, lesionMm } from '../support/ball-head'
import { expect, test } from './support/app'
import {
  headLevel,
  lesionLevel,
  middleOfGrey,
  openExam,
  paneOf,
  reviewBallHeads,
} from './support/viewer'

const grid = centredGrid([66, 76, 38], [2, 2, 3])

test('left is left, however a file orders its voxels', async ({ app, folder }) => {
  const { page } = app
  const patients = [
    { code: 'LPS', grid },
    { code: 'RAS', grid: permuteGrid(grid, [0, 1, 2], [-1, -1, 1]) },
    { code: 'PIR', grid: permuteGrid(grid, [1, 2, 0], [1, -1, -1]) },
  ]
  await reviewBallHeads(app, folder, patients)
  // The lesion is left, anterior and superior. Signs are to the right of the screen, and up it.
  async function expectLesion(plane: string, markers: string, signs: number[]) {
    const pane = paneOf(page, plane)
    await expect(pane).toHaveAccessibleName(new RegExp(markers))
    const [lesion, head] = [
      await middleOfGrey(pane, lesionLevel),
      await middleOfGrey(pane, headLevel),
    ]
    const offsets = [lesion.x - head.x, head.y - lesion.y]
    expect(offsets.map((pixels) => (Math.abs(pixels) > 12 ? Math.sign(pixels) : 0))).toEqual(signs)
  }
  for (const { code } of patients) {
    await openExam(page, code)
    await expectLesion('Axial', 'R on the left, A at the top', [1, 1])
    await expectLesion('Coronal', 'R on the left, S at the top', [1, 1])
    await expectLesion('Sagittal', 'A on the left, S at the top', [-1, 1])
    await expect(page.getByRole('group', { name: 'Under the cursor' })).toContainText(
      /L 2[79].0\s+A (19|21).0/,
    )
    await page.getByRole('radio', { name: 'Neurological' }).click()
    await expectLesion('Axial', 'L on the left, A at the top', [-1, 1])
    await page.getByRole('radio', { name: 'Radiological' }).click()
    await page.getByRole('button', { name: 'Back' }).click()
  }
})

test('a voxel painted on an oblique thick-slice scan lands there, and survives a restart', async ({
  launch,
  folder,
}) => {
  const turned = centredGrid([120, 140, 21], [1.1, 1.1, 6], rotation([0.3, -0.2, 0.25]))
  const oblique = permuteGrid(turned, [1, 0, 2], [-1, 1, -1])
  const first = await launch()
  await reviewBallHeads(first, folder, [{ code: 'Oblique', grid: oblique, labelled: false }])
  await openExam(first.page, 'Oblique')
  const axial = paneOf(first.page, 'Axial')
  // The lesion's centre is 14.8 mm from the middle slice, along the slices' normal.
  const slice = await axial.getAttribute('aria-label')
  await axial.press('PageUp')
  await axial.press('PageUp')
  await expect(axial).not.toHaveAccessibleName(slice!)
  await axial.press('b')
  await first.page.getByRole('slider', { name: 'Diameter' }).press('Home')
  await axial.click({ position: await middleOfGrey(axial, lesionLevel) })
  await axial.click({ position: { x: 200, y: 200 } })
  await axial.press('Control+z')
  await first.quit()

  const app = await launch()
  const { page } = app
  await page.getByRole('button', { name: /^workspace/ }).click()
  await page.getByRole('button', { name: 'Review' }).click()
  await openExam(page, 'Oblique')
  await expect(page.getByText('were restored')).toBeVisible()
  await page.getByRole('button', { name: 'Save version' }).click()
  await expect(page.getByText('Saved as version 1')).toBeVisible()

  const { exam } = await app.call('viewing.exam', { patient: 'Oblique' })
  const saved = await readSegmentation(
    join(folder, 'workspace', 'volumes', `${exam.segmentations[0].key}.nrrd`),
  )
  const [voxels] = saved.layers
  expect(voxels.filter(Boolean)).toHaveLength(1)
  const paintedMm = indexToWorld(saved.grid, indexOf(saved.grid, voxels.indexOf(1)))
  const nearestMm = Array.from(voxels, (_, at) =>
    distance(indexToWorld(oblique, indexOf(oblique, at)), lesionMm),
  ).reduce((a, b) => Math.min(a, b))
  expect(distance(paintedMm, lesionMm)).toBeCloseTo(nearestMm, 3)
})

test('an exam is reviewed, mended with each tool, and looked at in every way', async ({
  app,
  folder,
}) => {
  const { page } = app
  const button = (name: string) => page.getByRole('button', { name, exact: true })
  const readOut = page.getByRole('group', { name: 'Under the cursor' })
  await reviewBallHeads(app, folder, [
    { code: 'First', grid },
    { code: 'Second', grid },
    { code: 'Unlabelled', grid, labelled: false },
  ])
  const cards = page.getByRole('listbox', { name: /worst first/ }).getByRole('option')
  await expect(cards).toHaveText([/Unlabelled/, /First/, /Second/])
  await page.keyboard.press('x')
  await expect(page.getByRole('textbox', { name: 'Reason' })).toHaveValue(
    'There is no segmentation.',
  )
  await page.keyboard.press('Enter')
  await expect(cards.nth(0)).toContainText('Excluded')
  await cards.nth(0).click()
  await page.keyboard.press('a')
  await cards.nth(1).click()
  // A key that is held down repeats, and must accept only the exam that was seen.
  await page.keyboard.down('a')
  await page.keyboard.down('a')
  await page.keyboard.up('a')
  await expect(cards).toHaveText([/Excluded/, /Accepted/, /Second/])
  await expect(page.getByRole('button', { name: /^Undo the verdict/ })).toContainText('First')
  await page.keyboard.press('Control+z')
  await expect(cards.nth(1)).not.toContainText('Accepted')
  await page.getByRole('button', { name: /^Accept A/ }).click()
  await expect(cards.nth(1)).toContainText('Accepted')
  await expect(page.getByRole('listbox', { name: /worst first/ })).toBeFocused()
  await app.checkAccessibility()
  await page.keyboard.press('m')

  const axial = paneOf(page, 'Axial')
  const volume = page.getByRole('button', { name: /^label 1/ })
  await expect(volume).toContainText('7.2 ml')
  const at = await middleOfGrey(axial, lesionLevel)
  const emptied = async () => {
    await axial.press('t')
    await axial.click({ position: at, modifiers: ['Alt'] })
    await expect(volume).toContainText('0.00 ml')
  }
  await emptied()
  await axial.press('g')
  await axial.click({ position: at })
  await expect(volume).toContainText(/7\.\d ml/)
  await emptied()
  // A disc of radius 12 mm in a slice of 3 mm holds 1.36 ml; the square round it, half as much again.
  for (const [tool, expected] of [
    ['p', /2\.\d ml/],
    ['s', /1\.[34] ml/],
  ] as const) {
    await axial.press(tool)
    for (const [x, y] of [
      [-1, -1],
      [1, -1],
      [1, 1],
      [-1, 1],
    ]) {
      await axial.click({ position: { x: at.x + 31 * x, y: at.y + 31 * y } })
    }
    await axial.press('Enter')
    await expect(volume).toContainText(expected)
    await button('Undo').click()
  }
  await button('Undo').click()
  await expect(volume).toContainText(/7\.\d ml/)
  await app.checkAccessibility()
  await axial.press('e')
  await axial.click({ position: { x: at.x + 24, y: at.y } })
  await axial.press('Control+s')
  // Saving keeps the tool and the history.
  await expect(button('Save version')).toBeDisabled()
  await expect(button('Undo')).toBeEnabled()
  await button('Stop editing').click()
  await expect(page.getByRole('option', { name: /v2/ })).toContainText('In use')

  await app.menu('theme')
  await page.getByRole('tab', { name: 'Overlay' }).click()
  await button('Show').click()
  await page.getByRole('option', { name: /^rim/ }).click()
  await expect(readOut).toContainText('rim outside')
  await page.getByRole('button', { name: /Ring and rim/ }).click()
  await page.getByRole('option', { name: 'Texture maps' }).click()
  await button('Show').click()
  await expect(readOut).toContainText(/GLCM [a-z ]+ \d/)
  await app.checkAccessibility()
  // t2 is twice t1, so its map of means is too.
  await page.getByRole('button', { name: /Texture maps/ }).click()
  await page.getByRole('option', { name: 'Intensity maps' }).click()
  await button('Show').click()
  await expect(readOut).toContainText(/Intensity mean [23]\d\d/)
  await page.getByRole('radio', { name: 't2' }).click()
  await expect(readOut).toContainText(/Intensity mean [56]\d\d/)
  await page.getByRole('radio', { name: 't1' }).click()

  await page.getByRole('tab', { name: 'Align' }).click()
  await button('Register and compare').click()
  await expect(readOut).toContainText(/t2 [56]\d\d/)
  const yaw = page.getByRole('textbox', { name: 'Yaw' })
  await yaw.fill('1,2')
  await yaw.press('Enter')
  await expect(yaw).toHaveValue('1.2')
  await page.getByRole('textbox', { name: 'Left' }).fill('-20')
  await page.keyboard.press('Enter')
  await expect(readOut).toContainText(/t2 [12]\d\d/)
  for (const key of ['Escape', '2']) {
    await app.willAnswer('Go back')
    await axial.press(key)
    await expect(page.getByRole('textbox', { name: 'Left' })).toHaveValue('-20')
  }
  await button('Save correction').click()
  await expect(button('Save correction')).toBeDisabled()
  await button('Stop comparing').click()

  // Outside the comparison too, t2 now lies where it was moved to.
  await page.getByRole('radio', { name: 't2' }).click()
  await expect(readOut).toContainText(/t2 [12]\d\d/)
  // And under an overlay, which is made on the reference.
  await page.getByRole('tab', { name: 'Overlay' }).click()
  await page.getByRole('button', { name: /Ring and rim/ }).click()
  await page.getByRole('option', { name: 'Brain and hemispheres' }).click()
  await button('Show').click()
  await expect(readOut).toContainText(/t2 [12]\d\d.*brain inside/)
  await button('Remove the overlay').click()

  await page.getByRole('radio', { name: 'dsc' }).click()
  await page.getByRole('slider', { name: 'Frame of dsc' }).fill('2')
  await expect(page.getByText('3 of 5, 3.0 s')).toBeVisible()
  await expect(readOut).toContainText(/dsc [56]\d\d/)
  await page.getByRole('radio', { name: 'Side by side' }).click()
  await expect(axial.locator('[data-drawn]')).toHaveCount(3)
  await app.willChoose(join(folder, 'picture.png'))
  await button('Save a picture').click()
  await expect(page.getByText(/^Saved .*picture/)).toBeVisible()
  expect(readFileSync(join(folder, 'picture.png')).length).toBeGreaterThan(20_000)

  await page.getByRole('tab', { name: 'Segment' }).click()
  await page.getByRole('radio', { name: 't1' }).click()
  await button('Correct the brain mask').click()
  await page.getByRole('radio', { name: 'One' }).click()
  await axial.press('e')
  await axial.press(' ')
  await button('Save version').click()
  await button('Stop editing').click()
  await expect(page.getByRole('option', { name: /Brain mask, v1/ })).toContainText('In use')
})
