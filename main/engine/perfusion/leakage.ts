import { dot } from '../learning/vectors'
import type { PerfusionSettings } from './settings'

/** Weights to multiply with a voxel's concentration curve (dot product). Time is in frames. */
export interface CurveWeights {
  /**
   * The weights for K₂, which is positive for T1-dominant leakage and negative for T2*-dominant
   * leakage.
   */
  readonly leakage: Float64Array
  /** The weights for the area under the curve, corrected for leakage if the settings ask for it. */
  readonly volume: Float64Array
}

/**
 * Boxerman, Schmainda and Weisskoff (AJNR 27, 2006) model a voxel as K₁ r(t) − K₂ ∫r, where r is the
 * curve of tissue that does not leak. The model is made to agree with the voxel on two weighted
 * sums. Least squares weighs by r and ∫r, and takes a slow transit for leakage; the area and the
 * late level do not depend on the transit time.
 */
export function curveWeights(
  intact: Float64Array,
  first: number,
  { leakageCorrection, leakageFit }: PerfusionSettings,
): CurveWeights {
  const last = intact.length - 1
  const curve = intact.slice().fill(0, 0, first)
  const leaked = new Float64Array(curve.length)
  for (let frame = first + 1; frame <= last; frame++)
    leaked[frame] = leaked[frame - 1] + (curve[frame - 1] + curve[frame]) / 2
  const trapezia = curve.map((_, frame) =>
    frame < first ? 0 : frame === first || frame === last ? 0.5 : 1,
  )
  const lastThird = curve.map((_, frame) => Number(frame > last - (last - first) / 3))
  const [p, q] = leakageFit === 'least-squares' ? [curve, leaked] : [trapezia, lastThird]
  const [pCurve, qCurve] = [dot(p, curve), dot(q, curve)]
  const determinant = pCurve * dot(q, leaked) - qCurve * dot(p, leaked)
  const leakage = p.map((weight, frame) => (qCurve * weight - pCurve * q[frame]) / determinant)
  const areaPerK2 = leakageCorrection ? dot(trapezia, leaked) : 0
  return { leakage, volume: trapezia.map((weight, frame) => weight + areaPerK2 * leakage[frame]) }
}
