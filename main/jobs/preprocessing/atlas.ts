import type { Finding } from '../../contract/jobs/preprocessing'
import type { Compatibility } from '../../contract/preprocessing'
import { extentsMm, facesBackwards, minHeadMm, placeAtlas } from '../../engine/atlas/fit'
import { refineBrain } from '../../engine/brain/refine'
import { boundingBox, crop } from '../../engine/image/box'
import { resampleNearest } from '../../engine/image/nearest'
import { type Grid, type Mask, vec3, type Volume, voxelCount } from '../../engine/image/volume'
import { InputError } from '../../engine/input-error'
import { sharpness } from '../../engine/registration/similarity'
import { inverse, type Linear, moveGrid, type Transform } from '../../engine/registration/transform'
import { warp } from '../../engine/registration/warp'
import { atlasVolume } from '../../formats/atlas'
import type { Stage } from './elastix'
import { atlasFinding } from './findings'
import { fitLinear, fitSpline, type Level } from './itk-fit'
import { copyToRegister } from './register'

// The lattice is coarse: a finer one bends the atlas into marrow and tumours, and the refinement
// finds the detail anyway.
const latticeMm = 45

const search = { bins: 32, maxEvaluations: 30 }
const affineLevels: readonly Level[] = [
  { ...search, spacingMm: 6, pointCount: 6000, firstStepMm: 2, lastStepMm: 0.3 },
  { ...search, spacingMm: 2, pointCount: 30_000, firstStepMm: 1, lastStepMm: 0.2 },
]
// A step's length is over all the control points together. The stiffness holds those that few points see.
const splineLevel: Level = {
  ...search,
  spacingMm: 2,
  pointCount: 20_000,
  firstStepMm: 20,
  lastStepMm: 1,
  stiffness: 3e-7,
}

const elastixStages: readonly Stage[] = [
  { kind: 'affine', levelsMm: [6, 3], iterations: 300, samples: 2500 },
  { kind: 'bspline', levelsMm: [4, 2], iterations: 150, samples: 4000, latticeMm },
]

/** The atlas is turned to face backwards only if it then fits better by this factor. */
const backwardsMargin = 1.05

type WorkingCopy = Volume<Float32Array>

/** The part of a head that the atlas covers. The neck and shoulders have no counterpart in it. */
function withinAtlas(whole: WorkingCopy, atlas: WorkingCopy, fromAtlas: Linear): WorkingCopy {
  const grid = moveGrid(atlas.grid, [fromAtlas])
  const extent = { grid, voxels: new Uint8Array(voxelCount(grid)).fill(1) }
  const box = boundingBox(resampleNearest(extent, whole.grid))
  return box ? crop(whole, box) : whole
}

/** The transform from a part of a head to the atlas. */
interface AtlasRegistration {
  readonly head: WorkingCopy
  readonly transform: Transform
}

async function deformAtlas(whole: WorkingCopy, atlas: WorkingCopy): Promise<AtlasRegistration> {
  const fits = []
  for (const guess of placeAtlas(atlas, whole)) {
    const head = withinAtlas(whole, atlas, guess)
    fits.push({
      head,
      affine: await fitLinear('affine', head, atlas, inverse(guess), affineLevels),
    })
  }
  const fromAtlas = fits.map(({ affine }) => inverse(affine))
  const { head, affine } = fits[facesBackwards(atlas, whole, fromAtlas, backwardsMargin) ? 1 : 0]
  return { head, transform: [await fitSpline(head, atlas, affine, splineLevel, latticeMm), affine] }
}

/** As in release 0.1.0, which chose the way that the atlas faces before it refined the fit. */
async function deformByElastix(whole: WorkingCopy, atlas: WorkingCopy): Promise<AtlasRegistration> {
  const guesses = placeAtlas(atlas, whole)
  const guess = guesses[facesBackwards(atlas, whole, guesses, backwardsMargin) ? 1 : 0]
  const head = withinAtlas(whole, atlas, guess)
  const near = { grid: moveGrid(atlas.grid, [guess]), voxels: atlas.voxels }
  const { runElastix } = await import('./elastix')
  return { head, transform: [...(await runElastix(head, near, elastixStages)), inverse(guess)] }
}

/** `resources/atlas/depth` counts quarters of a millimetre inwards from the brain's surface. */
const depthUnitMm = 0.25

const priorMm = 2

function isotropic({ size, spacingMm, ...placement }: Grid): Grid {
  return {
    ...placement,
    size: vec3((axis) => Math.ceil(((size[axis] - 1) * spacingMm[axis]) / priorMm) + 1),
    spacingMm: [priorMm, priorMm, priorMm],
  }
}

/** How deep each point of the head lies in the brain of the registered atlas, in mm. */
export async function registerAtlas(
  image: Volume,
  resourcesPath: string,
  name: string,
  compatibility?: Compatibility,
): Promise<{ depth: Volume<Float32Array>; transform: Transform; findings: Finding[] }> {
  const [, middleMm] = extentsMm(image.grid)
  if (middleMm < minHeadMm) {
    throw new InputError(
      `${name} spans only ${middleMm.toFixed(0)} mm, so it is not a whole head. Give an uncropped image, or a brain mask.`,
    )
  }
  const whole = copyToRegister(image, name)
  const atlas = copyToRegister(await atlasVolume(resourcesPath, 'head'), 'Atlas')
  const { head, transform } = await (compatibility ? deformByElastix : deformAtlas)(whole, atlas)

  const stored = await atlasVolume(resourcesPath, 'depth')
  const depth = warp(stored, isotropic(head.grid), transform, 'linear', -128)
  depth.voxels.set(depth.voxels.map((value) => value * depthUnitMm))
  return { depth, transform, findings: [atlasFinding(sharpness(head, atlas, transform))] }
}

export async function stripByAtlas(
  image: Volume,
  resourcesPath: string,
  name: string,
  compatibility?: Compatibility,
): Promise<{ mask: Mask; findings: Finding[] }> {
  const { depth, findings } = await registerAtlas(image, resourcesPath, name, compatibility)
  return { mask: refineBrain(image, depth), findings }
}
