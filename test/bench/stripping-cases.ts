// Heads with a known brain, made from the reference data by synthetic changes of shape and contrast.
import { boundingBox } from '../../main/engine/image/box'
import { indexToWorld } from '../../main/engine/image/geometry'
import { type Grid, identityDirection, type Vec3, vec3 } from '../../main/engine/image/volume'
import { thresholdMask, valuesWithin } from '../../main/engine/intensity/levels'
import { type Deformation, gridCentreMm } from '../../main/engine/registration/transform'
import { warp } from '../../main/engine/registration/warp'
import { Random } from '../../main/engine/statistics/random'
import { readVolume } from '../../main/formats/image'
import { rescan, rigidAbout } from '../support/misalign'
import { referencePath } from '../support/reference-data'
import { changed, shaded, upTo } from './registration-cases'

/** Each head with its brain mask. Colin 27 is left out, because it is the atlas. */
const heads = {
  swiss: ['swiss_atlas/atlasImage.mha', 'swiss_atlas/atlasMask.mha'],
  brain1: ['brain1/brain1_image.nrrd', 'brain1/brain1_brainmask_mindgrab.nii.gz'],
}

/** The brightness of a voxel of the brain, from its brightness on T1. White matter is 1 there. */
const contrasts = {
  T1: (level: number) => level,
  FLAIR: (level: number) => (level < 0.4 ? 0.2 : level < 0.8 ? 1.15 : 0.9),
  T2: (level: number) => (level < 0.4 ? 2.2 : level < 0.8 ? 1.2 : 0.85),
}

/** A smooth change of shape by a few millimetres, such as lies between two people. */
function otherShape(grid: Grid, random: Random): Deformation {
  const [points, apartMm] = [9, 60]
  const centreMm = gridCentreMm(grid)
  const lattice: Grid = {
    size: [points, points, points],
    spacingMm: [apartMm, apartMm, apartMm],
    originMm: vec3((axis) => centreMm[axis] - (apartMm * (points - 1)) / 2),
    direction: identityDirection,
  }
  const displacementsMm = [0, 1, 2].map(() =>
    Array.from({ length: points ** 3 }, () => 8 * random.normal()),
  )
  return { kind: 'bspline', lattice, displacementsMm }
}

/** The n-th head: reshaped, tilted and shaded, with a tumour that reaches the brain's surface. */
export async function strippingCase(n: number) {
  const random = new Random(`stripping ${n}`)
  const [headName, files] = Object.entries(heads)[n % 2]
  const [contrastName, contrast] = Object.entries(contrasts)[n % 3]
  const spacingMm: Vec3 = n % 4 === 0 ? [1.5, 1.5, 1.5] : [1.5, 1.5, 5]
  const head = await readVolume(referencePath('raw_heads', files[0]))
  const brain = await readVolume(referencePath('raw_heads', files[1]))
  const { grid } = head
  const inBrain = valuesWithin(head, thresholdMask(brain, 0)).sort()
  const white = inBrain[Math.floor(0.8 * inBrain.length)]
  const { start, size } = boundingBox(brain)
  const centre = vec3((axis) => start[axis] + size[axis] * (0.2 + 0.6 * random.uniform()))
  const centreMm = indexToWorld(grid, centre)
  const tumour = changed(brain, (inside, place) => {
    if (!inside) return 0
    const [x, y, z] = indexToWorld(
      grid,
      vec3((axis) => place[axis] * grid.size[axis]),
    )
    return Number(Math.hypot(x - centreMm[0], y - centreMm[1], z - centreMm[2]) < 30)
  })
  const voxels = Float32Array.from(head.voxels, (value, at) =>
    tumour.voxels[at] ? 1.8 : brain.voxels[at] ? contrast(value / white) : value / white,
  )
  const [shape, tilt] = [otherShape(grid, random), rigidAbout(grid, upTo(random, 18))]
  const scanned = (volume) => rescan(warp(volume, grid, [shape], 'linear', 0), tilt, spacingMm)
  return {
    name: `${headName}, ${contrastName}, ${spacingMm[2]} mm`,
    image: shaded(scanned({ grid, voxels })),
    brain: thresholdMask(scanned(thresholdMask(brain, 0)), 0.5),
    tumour: thresholdMask(scanned(tumour), 0.5),
  }
}
