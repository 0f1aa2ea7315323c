import type { Finding } from '../../contract/jobs/preprocessing'
import { extentsMm, minHeadMm } from '../../engine/atlas/fit'
import type { Volume } from '../../engine/image/volume'
import { InputError } from '../../engine/input-error'
import { guessAnywhere } from '../../engine/registration/first-guess'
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
import { fitRigid } from './itk-fit'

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

/** A start may leave the two scans with no overlap. */
function nullIfUnfitted(error: unknown): null {
  if (error instanceof InputError) return null
  throw error
}

/**
 * Refines a first guess. The search for that guess starts from the centres of the scans and favours a
 * large overlap, so it can move a slab to a part of the head that only looks alike. A slab is therefore
 * also searched for all over the head and, unless its fit is then convincing, fitted from where its
 * header puts it. The sharpest fit is kept.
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
  const isSamePlace = (a: Linear, b: Linear): boolean =>
    reachMm(linearPart([a, inverse(b)]), gridCentreMm(fixed.grid)) < samePlaceMm

  const first = await fitFrom(guess)
  const slabs = [fixed, moving].filter(isSlab)
  if (slabs.length === 0) return resultOf(first, false)

  const secondGuess = guessAnywhere(fixed, moving)
  const second = isSamePlace(secondGuess, first.move)
    ? first
    : await fitFrom(secondGuess).catch(nullIfUnfitted)
  const searchesAgree = second !== null && isSamePlace(second.move, first.move)
  const searched = second && !searchesAgree && second.sharpness > first.sharpness ? second : first
  if (searched.sharpness >= convincingSharpness) return resultOf(searched, false)

  const byHeaders = await fitFrom(translation([0, 0, 0])).catch(nullIfUnfitted)
  if (byHeaders && isSamePlace(byHeaders.move, searched.move)) return resultOf(searched, false)
  if (byHeaders && byHeaders.sharpness > searched.sharpness) return resultOf(byHeaders, true)
  const isDisputed = !searchesAgree && searched.sharpness < convincingSharpness / 2
  // Two slabs that show different parts of the head still fit each other somewhere.
  return resultOf(searched, slabs.length === 2 || isDisputed)
}
