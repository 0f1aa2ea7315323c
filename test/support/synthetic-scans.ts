import { join } from 'node:path'
import { uncrop, wholeBox } from '../../main/engine/image/box'
import { identityDirection, type Vec3 } from '../../main/engine/image/volume'
import { Random } from '../../main/engine/statistics/random'
import { writeVolume } from '../../main/formats/image'
import { csvText } from '../../main/formats/table'

export const csvOf = (rows) =>
  csvText({ header: Object.keys(rows[0]), rows: rows.map(Object.values) })

/**
 * Tiny synthetic heads with a three-label lesion that is brighter in class B, as a manifest's rows.
 * With a `size`, they are padded to it with zeros, and gzipped.
 */
export async function syntheticScans(folder: string, count: number, size?: Vec3) {
  const grid = {
    size: [12, 12, 8],
    spacingMm: [2, 2, 3],
    originMm: [0, 0, 0],
    direction: identityDirection,
  } as const
  const ending = size ? 'nii.gz' : 'nii'
  const write = (name, voxels) =>
    writeVolume(
      join(folder, name),
      uncrop(voxels, wholeBox(grid), { ...grid, size: size ?? grid.size }),
    )
  const rows = []
  for (let n = 0; n < count; n++) {
    const random = new Random(`scans ${n}`)
    const within = (i, margin) =>
      [i % 12, Math.floor(i / 12) % 12, Math.floor(i / 144)].every(
        (at, axis) => at >= margin && at < grid.size[axis] - margin,
      )
    const labels = Uint8Array.from({ length: 1152 }, (_, i) =>
      within(i, 3) ? [1, 2, 4][i % 3] : 0,
    )
    const row = {
      patient: `CANARY-${n}`,
      flair: `${n}_flair.${ending}`,
      t2: `${n}_t2.${ending}`,
      mask: `${n}_mask.${ending}`,
    }
    for (const name of [row.flair, row.t2]) {
      const [gain, contrast] = [1 + random.uniform(), 15 + 10 * (n % 2) + 5 * random.normal()]
      const voxels = Float32Array.from(labels, (label, i) =>
        within(i, 1) ? gain * (200 + contrast * label + 20 * random.normal()) : 0,
      )
      await write(name, voxels)
    }
    await write(row.mask, labels)
    rows.push({
      ...row,
      age: 40 + 30 * random.uniform(),
      kind: n % 2 ? 'B' : 'A',
      survival_days: 900 - 30 * n,
      event: 1,
    })
  }
  return rows
}

export const scanStudy = {
  name: 'synthetic',
  outcome: { use: 'classes', variable: 'kind' },
  covariates: ['age'],
  sequences: ['flair'],
  optionalSequences: ['t2'],
  labels: 'brats',
  regions: [{ name: 'core', use: 'labels', labels: ['necrosis', 'enhancing'] }],
  preprocessing: { registration: { mode: 'never' }, standardisation: 'nyul' },
  features: { families: [{ use: 'statistics', features: ['mean', 'var'] }] },
  analysis: {
    models: [{ learner: { use: 'logistic', l1Ratio: 0, penalty: 0.5 } }],
    validation: [{ use: 'k-fold', folds: 2, repeats: 2 }],
    resamples: 100,
    importance: false,
  },
}
