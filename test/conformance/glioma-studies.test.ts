import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { boundingBox, crop } from '../../main/engine/image/box'
import { readVolume, writeVolume } from '../../main/formats/image'
import { referenceRows } from '../support/learning'
import { modelBench } from '../support/models'
import { noReferenceData, referencePath } from '../support/reference-data'

describe.skipIf(noReferenceData)('the gliomas, with no enhancement in the low-grade ones', () => {
  test('enhancing volume predicts grade perfectly', async () => {
    const { invoke, folder, file, fresh, predict } = modelBench()
    const rows = []
    for (const { patient, mask, grade } of referenceRows('glioma/manifest.csv')) {
      const whole = await readVolume(referencePath('glioma', mask))
      const { grid, voxels } = crop(whole, boundingBox(whole))
      const relabelled = voxels.map((label) => (grade === 'LGG' && label === 4 ? 1 : label))
      const path = fresh('.nii')
      await writeVolume(path, { grid, voxels: relabelled })
      // Only shape is measured, so the mask can stand for the scan.
      rows.push({ patient, grade, t1ce: path, mask: path })
    }
    await invoke('workspace.create', { path: join(folder, 'workspace') })
    await invoke('cohorts.importManifest', { path: file(rows) })
    const study = {
      outcome: { use: 'classes', variable: 'grade' },
      labels: 'brats',
      regions: [{ name: 'enhancing', use: 'labels', labels: ['enhancing'] }],
      features: { families: [{ use: 'morphology', features: ['volume'] }] },
      analysis: { validation: [{ use: 'k-fold', folds: 4, repeats: 1 }], importance: false },
    }
    const outPath = fresh()
    await invoke('runs.export', { id: (await invoke('runs.start', { study })).id, outPath })
    const results = JSON.parse(readFileSync(join(outPath, 'results.json'), 'utf8'))
    expect(results.headline.value).toBe(1)
    const lowGrade = rows.filter(({ grade }) => grade === 'LGG')
    const { cases } = await predict(join(outPath, 'model.gyrus'), lowGrade)
    expect(cases.map(({ prediction }) => prediction)).toEqual(['LGG', 'LGG', 'LGG', 'LGG'])
  })
})
