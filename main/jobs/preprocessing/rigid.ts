import type { Finding } from '../../contract/jobs/preprocessing'
import { extentsMm, minHeadMm } from '../../engine/atlas/fit'
import type { Volume } from '../../engine/image/volume'
import { InputError } from '../../engine/input-error'
import { sharpness } from '../../engine/registration/similarity'
import {
  gridCentreMm,
  inverse,
  type Linear,
  linearPart,
  reachMm,
  type Transform,
  translation,
} from '../../engine/registration/transform'
import { alignmentFinding, withUncertainPlace } from './findings'
import { fitRigid } from './fit-rigid'

export interface Registration {
  readonly transform: Transform
  readonly finding: Finding
}

interface Fit {
  readonly move: Linear
  readonly sharpness: number
}

/** A slab that is fitted to the wrong part of a head can be nearly this sharp. */
const convincingSharpness = 0.2

/** Fits that are nearer to each other than this are at the same place. */
const samePlaceMm = 5

const isSlab = ({ grid }: Volume): boolean => extentsMm(grid)[0] < minHeadMm

/**
 * Refines a first guess. The search for that guess favours a large overlap, so it can move a slab to a
 * part of the head that only looks alike. Unless a slab's fit is convincing, the slab is therefore
 * also fitted from where its header puts it, and the sharper fit is kept.
 */
export async function registerRigidly(
  fixed: Volume<Float32Array>,
  moving: Volume<Float32Array>,
  guess: Linear,
): Promise<Registration> {
  const fitFrom = async (start: Linear): Promise<Fit> => {
    const move = await fitRigid(fixed, moving, start)
    return { move, sharpness: sharpness(fixed, moving, [move]) }
  }
  const resultOf = (fit: Fit, isUncertain: boolean): Registration => {
    const finding = alignmentFinding(fit.sharpness)
    return { transform: [fit.move], finding: isUncertain ? withUncertainPlace(finding) : finding }
  }
  const searched = await fitFrom(guess)
  const slabs = [fixed, moving].filter(isSlab)
  if (slabs.length === 0 || searched.sharpness >= convincingSharpness)
    return resultOf(searched, false)

  const byHeaders = await fitFrom(translation([0, 0, 0])).catch((error: unknown) => {
    // The headers may leave the two scans with no overlap.
    if (error instanceof InputError) return null
    throw error
  })
  if (byHeaders) {
    const difference = linearPart([byHeaders.move, inverse(searched.move)])
    const isSamePlace = reachMm(difference, gridCentreMm(fixed.grid)) < samePlaceMm
    if (isSamePlace) return resultOf(searched, false)
    if (byHeaders.sharpness > searched.sharpness) return resultOf(byHeaders, true)
  }
  // Two slabs that show different parts of the head still fit each other somewhere.
  return resultOf(searched, slabs.length === 2)
}
