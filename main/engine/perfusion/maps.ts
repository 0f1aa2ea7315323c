import { type Mask, type Series, type Volume, voxelCount } from '../image/volume'
import { InputError } from '../input-error'
import { dot } from '../learning/vectors'
import { type Bolus, detectBolus } from './bolus'
import { concentrationCurve, meanOver, measuredVoxels, signalCurve } from './curves'
import { curveWeights } from './leakage'
import type { PerfusionMapName, PerfusionSettings } from './settings'

export interface PerfusionMaps {
  readonly bolus: Bolus
  /** NaN outside the brain, and wherever the signal is not positive. */
  readonly maps: Readonly<Record<PerfusionMapName, Volume<Float64Array>>>
}

type VoxelVisitor = (at: number, signal: Float64Array, concentration: Float64Array) => void

/**
 * Maps of a DSC series. Blood volume and peak height are relative to their mean over `reference`,
 * such as normal white matter, or else over the brain's voxels that do not enhance.
 */
export function perfusionMaps(
  series: Series,
  brain: Mask,
  settings: PerfusionSettings,
  reference?: Mask,
): PerfusionMaps {
  const { grid, frames } = series
  const bolus = detectBolus(signalCurve(series, brain), settings)
  const { baselineStart, arrival, firstPassEnd } = bolus
  const last = frames.length - 1
  const recoveryStart = Math.min(
    last,
    Math.max(firstPassEnd + 1, frames.length - settings.recoveryFrames),
  )
  const offsets = measuredVoxels(series, brain)
  const forEachVoxel = (visit: VoxelVisitor): void => {
    const signal = new Float64Array(frames.length)
    const concentration = new Float64Array(frames.length)
    for (const at of offsets) {
      for (let frame = baselineStart; frame <= last; frame++) signal[frame] = frames[frame][at]
      concentrationCurve(signal, bolus, settings.echoTimeMs, concentration).fill(
        0,
        0,
        baselineStart,
      )
      if (!concentration.includes(NaN)) visit(at, signal, concentration)
    }
  }

  const intact = new Uint8Array(voxelCount(grid))
  const total = new Float64Array(frames.length)
  let intactCount = 0
  forEachVoxel((at, signal, concentration) => {
    if (enhances(signal, bolus, recoveryStart)) return
    intact[at] = 1
    intactCount++
    for (let frame = 0; frame <= last; frame++) total[frame] += concentration[frame]
  })
  if (intactCount === 0) {
    throw new InputError(
      'No voxel of the brain has a positive signal that stays free of enhancement. Check that this is the unprocessed DSC series.',
    )
  }
  const intactCurve = total.map((sum) => sum / intactCount)
  const weights = curveWeights(intactCurve, arrival - 1, settings)

  const [volume, height, recovery, leakage] = Array.from({ length: 4 }, () =>
    new Float64Array(intact.length).fill(NaN),
  )
  forEachVoxel((at, signal, concentration) => {
    leakage[at] = dot(weights.leakage, concentration)
    volume[at] = dot(weights.volume, concentration)
    let lowest = Infinity
    for (let frame = arrival; frame <= firstPassEnd; frame++)
      lowest = Math.min(lowest, signal[frame])
    height[at] = meanOver(signal, baselineStart, arrival) - lowest
    if (height[at] > 0)
      recovery[at] = (100 * (meanOver(signal, recoveryStart, last + 1) - lowest)) / height[at]
  })
  const normal = reference?.voxels ?? intact
  return {
    bolus,
    maps: {
      rcbv: { grid, voxels: relativeTo(normal, volume) },
      'peak-height': { grid, voxels: relativeTo(normal, height) },
      'signal-recovery': { grid, voxels: recovery },
      leakage: { grid, voxels: leakage },
    },
  }
}

/** Whether the last frames are brighter than the baseline by over twice its standard deviation. */
function enhances(
  signal: Float64Array,
  { baselineStart, arrival }: Bolus,
  recoveryStart: number,
): boolean {
  const baseline = meanOver(signal, baselineStart, arrival)
  let squares = 0
  for (let frame = baselineStart; frame < arrival; frame++)
    squares += (signal[frame] - baseline) ** 2
  const sd = Math.sqrt(squares / Math.max(1, arrival - baselineStart - 1))
  return meanOver(signal, recoveryStart, signal.length) - baseline > 2 * sd + 1e-9 * baseline
}

function relativeTo(reference: Uint8Array, values: Float64Array): Float64Array {
  const known = values.filter((value, at) => reference[at] !== 0 && !Number.isNaN(value))
  const mean = meanOver(known, 0, known.length)
  if (!(mean > 0)) {
    throw new InputError(
      'The reference region shows no bolus, so nothing can be measured against it. Check that it lies in perfused brain.',
    )
  }
  return values.map((value) => value / mean)
}
