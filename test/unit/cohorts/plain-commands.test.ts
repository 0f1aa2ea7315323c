import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { identityDirection } from '../../../main/engine/image/volume'
import { readVolume, writeSeries } from '../../../main/formats/image'
import { readStudy } from '../../../main/formats/study-file'
import { gyrus } from '../../support/cli'
import { withSettings } from '../../support/messages'
import { scratchFolder } from '../../support/scratch'
import { testServices } from '../../support/services'

const grid = {
  size: [10, 10, 3],
  spacingMm: [1, 1, 1],
  originMm: [0, 0, 0],
  direction: identityDirection,
}
const ramp = (from) => Int16Array.from({ length: 300 }, (_, i) => from + i)

async function imageFile(path, ...frames) {
  await writeSeries(path, { grid, frames, secondsPerFrame: null })
  return path
}

function textFile(name, text, folder = scratchFolder()) {
  writeFileSync(join(folder, name), text)
  return join(folder, name)
}

test('convert takes one volume out of a 4D image', async () => {
  const inputPath = await imageFile(join(scratchFolder(), 'all.nii'), ramp(0), ramp(1000))
  const outputPath = join(scratchFolder(), 'one.nii')
  const convert = (volume) =>
    testServices().invoke('imaging.convert', { inputPath, outputPath, volume })
  await convert(2)
  expect((await readVolume(outputPath)).voxels).toEqual(ramp(1000))
  await expect(convert(3)).rejects.toThrow('Give 1 to 2')
})

test('extract says so when it is given an image for a mask', async () => {
  const path = await imageFile(join(scratchFolder(), 'image.nii'), ramp(1))
  await expect(
    testServices().invoke('features.extract', { imagePath: path, maskPath: path }),
  ).rejects.toThrow('Give the image first')
})

test("import says that it did not read a folder's tables", async () => {
  const folder = scratchFolder()
  mkdirSync(join(folder, 'P1'))
  await imageFile(join(folder, 'P1', 't1.nii'), ramp(1))
  textFile('clinical.csv', 'patient,age\nP1,60\n', folder)
  const { status, stderr } = gyrus('import', folder, '--workspace', scratchFolder())
  expect([status, stderr]).toEqual([0, expect.stringContaining('tables (1) were not read')])
})

test('import points out ids that look like the visits of one patient', async () => {
  const rows = Array.from({ length: 20 }, (_, i) => `P${i}_11,60`)
  const path = textFile('table.csv', ['patient,age', ...rows, 'P3_21,61'].join('\n'))
  const notes = async (more) =>
    (await testServices().invoke('tables.preview', { path, ...more })).notes
      .map(withSettings)
      .join()
  expect(await notes({})).toContain('P3_11, P3_21 are taken to be one patient')
  expect(await notes({ examSeparator: '_' })).not.toContain(
    'P3_11, P3_21 are taken to be one patient',
  )
})

test('a study whose lines end in carriage returns is read whole', async () => {
  expect((await readStudy(textFile('study.yaml', '# Mine\rseed: 7\r'))).seed).toBe(7)
})
