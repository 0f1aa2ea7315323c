import { dot } from '../learning/vectors'

/** The running area under a curve from a frame on, by trapezia, in units of frames. */
export function runningArea(curve: Float64Array, first: number): Float64Array {
  const areas = new Float64Array(curve.length)
  for (let frame = first + 1; frame < curve.length; frame++)
    areas[frame] = areas[frame - 1] + (curve[frame - 1] + curve[frame]) / 2
  return areas
}

/**
 * Boxerman, Schmainda and Weisskoff (AJNR 27, 2006) fit each voxel as K₁ r(t) − K₂ ∫r, where r is
 * the curve of tissue that does not leak. Returns weights whose dot product with a curve is its
 * least-squares K₂: positive for T1-dominant leakage, negative for T2*-dominant.
 */
export function leakageWeights(intact: Float64Array, first: number): Float64Array {
  const curve = intact.slice().fill(0, 0, first)
  const areas = runningArea(curve, first)
  const overlap = dot(areas, curve) / dot(curve, curve)
  const unexplained = areas.map((area, frame) => area - overlap * curve[frame])
  const scale = -1 / dot(unexplained, unexplained)
  return unexplained.map((value) => scale * value)
}
