import type { RigidEngine, TransformKind } from '../../contract/preprocessing'
import type { Volume } from '../../engine/image/volume'
import { InputError } from '../../engine/input-error'
import { isCutShort, unequalBrains } from '../../engine/registration/coverage'
import { firstGuess } from '../../engine/registration/first-guess'
import { sharpness } from '../../engine/registration/similarity'
import { inverse, moveGrid } from '../../engine/registration/transform'
import { workingCopy, workingMm } from '../../engine/registration/working-copy'
import type { Stage } from './elastix'
import { alignmentFinding, keptRigid } from './findings'
import type { Registration } from './rigid'

/** Elastix's smoothing needs this many voxels along each axis. */
const minVoxels = 4

const rigid: Stage = { kind: 'rigid', levelsMm: [4, 2], iterations: 300, samples: 3000 }
const affine: Stage = { kind: 'affine', levelsMm: [4, 2], iterations: 500, samples: 4000 }
const bspline: Stage = { ...affine, kind: 'bspline', iterations: 300, latticeMm: 20 }
const roughRigid: Stage = { ...rigid, levelsMm: [4], iterations: 100 }

/** What elastix runs. Its rigid stage alone is how release 0.1.0 registered rigidly. */
const stagesOf: Readonly<Record<TransformKind, readonly Stage[]>> = {
  rigid: [rigid],
  affine: [roughRigid, affine],
  bspline: [roughRigid, affine, bspline],
}

/** `name` stands for the image in messages. */
export function copyToRegister(image: Volume, name: string): Volume<Float32Array> {
  return registrable(workingCopy(image, workingMm), name)
}

/** A working copy, unless it cannot be registered. */
export function registrable(copy: Volume<Float32Array> | null, name: string): Volume<Float32Array> {
  if (!copy) throw new InputError(`${name} is blank, so it cannot be registered.`)
  if (Math.min(...copy.grid.size) < minVoxels) {
    throw new InputError(
      `${name} has fewer than ${minVoxels} slices, which is too few to register. Give a whole volume, or turn registration off.`,
    )
  }
  return copy
}

/** Registers two working copies, wherever their headers put them. */
export async function register(
  fixed: Volume<Float32Array>,
  moving: Volume<Float32Array>,
  kind: TransformKind,
  rigidEngine: RigidEngine = 'ITK',
): Promise<Registration> {
  const guess = firstGuess(fixed, moving)
  const brains = rigidEngine === 'ITK' && kind !== 'rigid' ? unequalBrains(fixed, moving) : null
  // Each engine is loaded only when it is needed.
  if (brains || (rigidEngine === 'ITK' && kind === 'rigid')) {
    const { registerRigidly } = await import('./rigid')
    const { transform, finding } = await registerRigidly(fixed, moving, guess)
    if (!brains) return { transform, finding }
    // Any other fit would stretch the partial brain towards the outline of the whole one.
    if (isCutShort(brains, transform)) return { transform, finding: keptRigid(finding) }
  }
  const { runElastix } = await import('./elastix')
  const near = { grid: moveGrid(moving.grid, [inverse(guess)]), voxels: moving.voxels }
  const transform = [...(await runElastix(fixed, near, stagesOf[kind])), guess]
  return { transform, finding: alignmentFinding(sharpness(fixed, moving, transform)) }
}
