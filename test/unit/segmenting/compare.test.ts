import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { distance } from '../../../main/engine/editing/vectors'
import { agreement } from '../../../main/engine/image/agreement'
import { boundingBox, crop } from '../../../main/engine/image/box'
import { indexToWorld } from '../../../main/engine/image/geometry'
import { resampleNearest } from '../../../main/engine/image/nearest'
import { writeVolume } from '../../../main/formats/image'
import { centredGrid, maskOf } from '../../support/ball-head'
import { emptyWorkspace, smallGrid } from '../../support/cohort'

const grid = centredGrid([60, 60, 60], [1, 1, 1])
const ball = (radiusMm, centre = [0, 0, 0], on = grid) =>
  maskOf(on, (point) => distance(point, centre) < radiusMm)

test('two balls agree as geometry says', () => {
  const nested = agreement(ball(20), ball(15))
  // Whole voxels give a ball's volume to about 1%.
  expect(Math.abs(nested.dice - (2 * 15 ** 3) / (20 ** 3 + 15 ** 3))).toBeLessThan(0.01)
  expect(Math.abs(nested.hausdorff95Mm! - 5)).toBeLessThan(0.7)
  expect(nested.firstMl).toBeCloseTo((4 / 3) * Math.PI * 8, 0)
  // Two balls of radius r, d apart, share a lens of 1 − 3d/4r + d³/16r³ of each.
  const shifted = agreement(ball(20), ball(20, [6, 0, 0]))
  expect(shifted.dice).toBeCloseTo(1 - 18 / 80 + 216 / 128_000, 2)
  expect(Math.abs(shifted.hausdorff95Mm! - 0.95 * 6)).toBeLessThan(0.5)
})

test('masks are compared where they lie, whatever their grids', () => {
  const [a, b] = [ball(12, [-5, 0, 0]), ball(14, [8, 3, 0])]
  const flipped = {
    ...grid,
    originMm: indexToWorld(grid, [59, 0, 0]),
    direction: [-1, 0, 0, 0, 1, 0, 0, 0, 1],
  }
  expect(agreement(crop(a, boundingBox(a)!), resampleNearest(b, flipped))).toEqual(agreement(a, b))
  expect(
    agreement(ball(20, [0, 0, 0], centredGrid([60, 60, 20], [1, 1, 3])), ball(20)).dice,
  ).toBeGreaterThan(0.95)
})

test('an empty mask agrees with another, and has no distance from a full one', () => {
  expect(agreement(ball(0), ball(0))).toMatchObject({ dice: 1, hausdorff95Mm: 0 })
  expect(agreement(ball(5), ball(0))).toMatchObject({ dice: 0, hausdorff95Mm: null, secondMl: 0 })
})

test('the distance equals a search over all pairs of surface voxels', () => {
  const voxels = fc
    .uint8Array({ minLength: 120, maxLength: 120, max: 1 })
    .filter((v) => v.includes(1))
  const surface = (mask) => {
    const at = (x, y, z) => x >= 0 && x < 6 && y >= 0 && y < 5 && mask[x + 6 * y + 30 * z]
    return [...mask.keys()]
      .map((i) => [i % 6, Math.floor(i / 6) % 5, Math.floor(i / 30)])
      .filter(
        ([x, y, z]) =>
          at(x, y, z) &&
          [-1, 1].some((d) => !at(x + d, y, z) || !at(x, y + d, z) || !at(x, y, z + d)),
      )
      .map(([x, y, z]) => [x, y, 2 * z])
  }
  const directed = (from, to) => {
    const sorted = from.map((p) => Math.min(...to.map((q) => distance(p, q)))).sort((a, b) => a - b)
    const place = 0.95 * (sorted.length - 1)
    const [low, high] = [sorted[Math.floor(place)], sorted[Math.ceil(place)]]
    return low + (place % 1) * (high - low)
  }
  const property = fc.property(voxels, voxels, (a, b) => {
    const found = agreement({ grid: smallGrid, voxels: a }, { grid: smallGrid, voxels: b })
    const [p, q] = [surface(a), surface(b)]
    expect(found.hausdorff95Mm).toBeCloseTo(Math.max(directed(p, q), directed(q, p)), 9)
  })
  fc.assert(property, { seed: 1, numRuns: 30 })
})

test('two files, two readers of a manifest and two of a cohort give the hand-counted figures', async () => {
  const { invoke, folder, images, file } = await emptyWorkspace()
  await images('a', 1)
  await images('b', 6)
  const [firstPath, secondPath] = ['a', 'b'].map((name) => join(folder, `${name}_seg.nii.gz`))
  const path = file(
    'manifest.csv',
    'patient,flair,mask,mask_AB\nP1,a.nii.gz,a_seg.nii.gz,b_seg.nii.gz\nP2,b.nii.gz,b_seg.nii.gz,\n',
  )
  await invoke('cohorts.importManifest', { path })
  const outPath = join(folder, 'agreement.json')
  // Each mask has 10, 10 and 5 voxels of labels 1, 2 and 4, and only half of label 1 differs.
  const expected = { whole: 20 / 25, core: 10 / 15, enhancing: 1, necrosis: 0.5, oedema: 1 }
  for (const { rows } of [
    await invoke('masks.compareFiles', { firstPath, secondPath }),
    await invoke('masks.compareManifest', { path }),
    await invoke('masks.compareReaders', { readers: ['main', 'ab'], outPath }),
  ]) {
    expect(Object.fromEntries(rows.map(({ region, dice }) => [region, dice]))).toEqual(expected)
  }
  expect(JSON.parse(readFileSync(outPath, 'utf8'))[0]).toMatchObject({
    patient: 'P1',
    region: 'whole',
    first_ml: 0.05,
    volume_difference_ml: 0,
  })
  await expect(invoke('masks.compareReaders', { readers: ['main', 'CD'] })).rejects.toThrow(
    'The readers are: main, AB',
  )

  const outline = join(folder, 'outline.nii.gz')
  await writeVolume(outline, { grid: smallGrid, voxels: new Uint8Array(120).fill(1, 60, 85) })
  const { rows } = await invoke('masks.compareFiles', { firstPath, secondPath: outline })
  expect(rows).toMatchObject([{ region: 'whole', dice: 15 / 25 }])
})
