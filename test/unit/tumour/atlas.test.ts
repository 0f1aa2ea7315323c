import { expect, test } from 'vitest'
import { structures } from '../../../main/engine/atlas/atlas'
import { fitAtlas } from '../../../main/engine/atlas/fit'
import { locator } from '../../../main/engine/atlas/locate'
import { inverse, movePoint } from '../../../main/engine/registration/transform'
import { workingCopy } from '../../../main/engine/registration/working-copy'
import { atlasVolume, readAtlas } from '../../../main/formats/atlas'
import { resourcesPath } from '../../../main/services/installation'
import { maskOf } from '../../support/ball-head'
import { affineAbout, rescan } from '../../support/misalign'

// Well-known MNI coordinates, towards the right, the front and the top.
const sites = [
  ['frontal', 'left', [-28, 40, 22]],
  ['temporal', 'right', [54, -14, -20]],
  ['parietal', 'right', [34, -56, 46]],
  ['occipital', 'left', [-20, -88, 4]],
  ['insula', 'left', [-38, 4, 0]],
  ['thalamus', 'right', [12, -19, 7]],
  ['basal_ganglia', 'left', [-24, 6, 0]],
  ['cerebellum', 'right', [28, -62, -38]],
  ['brainstem', 'both', [0, -27, -32]],
  ['corpus_callosum', 'both', [0, -36, 16]],
]

test('lesions planted in a moved, scaled head of another contrast are placed where they were put', async () => {
  const colin = await atlasVolume(resourcesPath, 'head')
  const truth = affineAbout(colin.grid, [14, -8, 11], [12, -20, 9])
  const scan = rescan(colin, truth, [2, 2, 4], [5, 0, -7])
  const lesionAt = ([x, y, z], radiusMm) => {
    const centre = movePoint(truth, [-x, -y, z])
    return maskOf(
      scan.grid,
      (point) => Math.hypot(...point.map((mm, axis) => mm - centre[axis])) <= radiusMm,
    )
  }
  const tumour = lesionAt([-30, 20, 20], 32)
  const voxels = scan.voxels.map((value, at) =>
    tumour.voxels[at] ? 250 : value > 15 ? 30 + 1.5 * Math.abs(value - 75) : 0,
  )
  const head = workingCopy({ grid: scan.grid, voxels }, 2)
  const { fromAtlas } = fitAtlas(workingCopy(colin, 2), head, tumour)
  const locate = locator(await readAtlas(resourcesPath), inverse(fromAtlas))
  for (const [structure, side, mni] of sites) {
    const place = locate(lesionAt(mni, 6))
    expect([structures[place.chiefStructure], place.side]).toEqual([structure, side])
    const [x, y, z] = place.centreMm
    expect(Math.hypot(x + mni[0], y + mni[1], z - mni[2])).toBeLessThan(2)
  }
})
