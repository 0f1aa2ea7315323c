import { join } from 'node:path'
import { distance } from '../../main/engine/editing/vectors'
import { type Vec3 } from '../../main/engine/image/volume'
import { writeVolume } from '../../main/formats/image'
import { centredGrid, lesionMm, maskOf, writeBallHeads } from '../support/ball-head'
import { expect, test } from './support/app'
import { button, fromMenu, tab } from './support/screens'
import { openExam } from './support/viewer'

// Voxel centres lie at odd millimetres, and each holds 0.008 ml.
const grid = centredGrid([66, 76, 56], [2, 2, 2])
const inBlock = ([x, y, z]: Vec3) => x > 18 && x < 38 && y > -30 && y < -10 && z > 2 && z < 22

test('a mask is rid of islands, holes and gaps, and mirrored', async ({ app, folder }) => {
  const { page } = app
  await app.createWorkspace(join(folder, 'workspace'))
  const path = await app.admit(await writeBallHeads(folder, [{ code: 'P', grid }]))
  // A block of 1,000 voxels, less a slice of 100 and a hole of 8, with an island of 8.
  const inGap = ([, , z]: Vec3) => z === 19
  const mask = maskOf(
    grid,
    (at) =>
      distance(at, [-30, 30, 0]) < 2 || (inBlock(at) && !inGap(at) && distance(at, lesionMm) > 2),
  )
  await writeVolume(join(folder, 'P-mask.nii'), mask)
  await app.call('cohorts.importManifest', { path })
  await app.menu('review')
  await openExam(page, 'P')
  await tab(page, 'Segment')

  async function expectVoxels(version: number, count: number) {
    await button(page, 'Save version').click()
    await expect(page.getByText(`Saved as version ${version}`)).toBeVisible()
    const { exam } = await app.call('viewing.exam', { patient: 'P' })
    expect(exam.segmentations[0].summary.labels[0].voxelCount).toBe(count)
  }
  await button(page, 'Edit this version').click()
  await button(page, 'Remove islands under').click()
  await expectVoxels(2, 892)
  await button(page, 'Fill holes').click()
  await expectVoxels(3, 900)
  await fromMenu(page, 'Interpolate between slices', /axial/)
  await expectVoxels(4, 1000)
  await button(page, 'Fill holes').click()
  await expect(page.getByText('There are no empty holes.')).toBeVisible()

  const volume = page.getByRole('button', { name: /^label 1/ })
  // A margin of one voxel takes the block to 8³ voxels, and adds a layer of 100 to each of its faces.
  for (const [item, expected] of [
    ['Shrink', '4.1 ml'],
    ['Widen', '12.8 ml'],
  ]) {
    await fromMenu(page, 'Smooth or resize by', item)
    await expect(volume).toContainText(expected)
    await button(page, 'Undo').click()
  }
  await button(page, 'Hide label 1').click()
  await button(page, 'Clear this label').click()
  await expect(volume).toContainText('0.00 ml')
  await expect(button(page, 'Hide label 1')).toBeVisible()
  await button(page, 'Undo').click()
  await button(page, 'Save version').click()
  await expect(page.getByText('The mask is the same as version 4')).toBeVisible()

  await button(page, 'Mirror to the other side…').click()
  await expect(page.getByRole('option', { name: /^mirror/ })).toContainText(/[78]\.\d ml/)
  await page.getByRole('textbox', { name: 'Left' }).fill('4')
  await page.keyboard.press('Enter')
  await button(page, 'Keep this shift for studies').click()
  await expect(page.getByText('Saved as version 5')).toBeVisible()
  await expect(button(page, 'Keep this shift for studies')).toBeDisabled()
  const { summary } = (await app.call('viewing.exam', { patient: 'P' })).exam.segmentations[0]
  expect(summary).toMatchObject({ mirrorShiftMm: [4, 0, 0], labels: [{ voxelCount: 1000 }] })
})
