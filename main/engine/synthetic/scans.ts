import type { Grid, Series, Vec3, Volume } from '../image/volume'
import type { Random } from '../statistics/random'
import { atlasLevels } from './anatomy'
import type { Phantom } from './phantom'
import {
  type AnatomicalSequence,
  healthyTissues,
  lesionTissues,
  type PaintedTissue,
  paintedTissues,
  type Property,
} from './tissues'

export interface Scanner {
  readonly spacingMm: Vec3
  /** The brightness of typical brain, in the scanner's own units. */
  readonly gain: number
  /** The standard deviation of the noise, as a share of that brightness. */
  readonly noise: number
  /** How much brighter the coil makes the edge of the brain than its centre. */
  readonly shading: number
  /** Multiplies the differences between tissues. */
  readonly contrast: number
}

/** A property of each mixture of healthy tissues, by its brightness in the atlas. */
function healthyValues(property: Property): Float32Array {
  return Float32Array.from({ length: 256 }, (_, level) => {
    // At the brain's edge, fluid fills only part of a voxel.
    if (level < atlasLevels.fluid)
      return healthyTissues.fluid[property] * (level / atlasLevels.fluid) ** 2
    const [low, high] =
      level < atlasLevels.grey ? (['fluid', 'grey'] as const) : (['grey', 'white'] as const)
    const share = (level - atlasLevels[low]) / (atlasLevels[high] - atlasLevels[low])
    return (1 - share) * healthyTissues[low][property] + share * healthyTissues[high][property]
  })
}

/** A property of every voxel. `scaleOf` multiplies it in one tissue of the lesion. */
function propertyMap(
  { levels, layers }: Phantom,
  property: Property,
  scaleOf: (tissue: PaintedTissue) => number,
): Float32Array {
  const healthy = healthyValues(property)
  const values = new Float32Array(levels.length)
  for (let at = 0; at < values.length; at++) values[at] = healthy[levels[at]]
  for (const tissue of Object.keys(paintedTissues) as PaintedTissue[]) {
    const [mean, mottle] = paintedTissues[tissue][property]
    const scale = lesionTissues.includes(tissue) ? scaleOf(tissue) : 1
    for (const { voxel, share, grain } of layers[tissue])
      values[voxel] += share * (scale * mean * Math.exp((mottle * grain) / mean) - values[voxel])
  }
  return values
}

/** Gaussian noise, drawn from a table since a scan needs so much of it. */
function noiseSource(sd: number, random: Random): () => number {
  const table = Float32Array.from({ length: 2048 }, () => sd * random.normal())
  let state = 1 + random.integer(2 ** 30)
  return () => {
    // Marsaglia's xorshift.
    state ^= state << 13
    state ^= state >>> 17
    state ^= state << 5
    return table[state >>> 21]
  }
}

/** The coil's sensitivity along each axis. Their product is the bias field. */
function shadingOf(grid: Grid, shading: number, random: Random): Float32Array[] {
  return grid.size.map((length, axis) => {
    const slope = 0.4 * random.normal()
    return Float32Array.from({ length }, (_, index) => {
      const offset = (grid.originMm[axis] + index * grid.spacingMm[axis]) / 70
      return Math.exp(shading * (offset * offset + slope * offset))
    })
  })
}

/** One sequence, with the skull stripped. */
export function anatomicalScan(
  phantom: Phantom,
  sequence: AnatomicalSequence,
  scanner: Scanner,
  random: Random,
): Volume<Int16Array> {
  const { grid, levels } = phantom
  // Lesions differ from patient to patient, so that no one feature gives a tissue away.
  const { t1, t1ce } = paintedTissues.enhancing
  const uptake = (t1[0] + phantom.vascularity * (t1ce[0] - t1[0])) / t1ce[0]
  const values = propertyMap(phantom, sequence, (tissue) =>
    sequence === 't1ce' && tissue === 'enhancing' ? uptake : Math.exp(0.07 * random.normal()),
  )
  const gain = scanner.gain * Math.exp(0.15 * random.normal())
  const [acrossX, acrossY, acrossZ] = shadingOf(grid, scanner.shading, random)
  const noise = noiseSource(scanner.noise, random)
  const { contrast } = scanner
  const voxels = new Int16Array(values.length)
  let at = 0
  for (const ofSlice of acrossZ) {
    for (const ofRow of acrossY) {
      for (let x = 0; x < acrossX.length; x++, at++) {
        if (levels[at] === 0) continue
        const signal = (1 + contrast * (values[at] - 1)) * ofSlice * ofRow * acrossX[x]
        // 0 is kept for the outside of the brain.
        voxels[at] = 1 + gain * Math.abs(signal + noise())
      }
    }
  }
  return { grid, voxels }
}

const secondsPerFrame = 1.5

/** The contrast agent's relative concentration: a gamma-variate first pass, then recirculation. */
function bolus(secondsAfterArrival: number): number {
  if (secondsAfterArrival <= 0) return 0
  const t = secondsAfterArrival / 5
  return t ** 3 * Math.exp(3 * (1 - t)) + 0.12 * (1 - Math.exp(-t / 3))
}

/** A DSC series: the T2*-weighted signal falls exponentially with blood volume as the bolus passes. */
export function perfusionSeries(phantom: Phantom, frameCount: number, random: Random): Series {
  const arrivalSeconds = secondsPerFrame * (9 + 3 * random.uniform())
  const dose = 0.2 * Math.exp(0.1 * random.normal())
  const baseline = propertyMap(phantom, 't2', () => 1)
  const bloodVolume = propertyMap(phantom, 'bloodVolume', () => phantom.vascularity)
  const noise = noiseSource(0.025, random)
  const frames = Array.from({ length: frameCount }, (_, frame) => {
    const concentration = dose * bolus(frame * secondsPerFrame - arrivalSeconds)
    const voxels = new Int16Array(baseline.length)
    for (let at = 0; at < voxels.length; at++) {
      if (phantom.levels[at] === 0) continue
      const signal = baseline[at] * Math.exp(-concentration * bloodVolume[at])
      voxels[at] = 1 + 450 * Math.abs(signal + noise())
    }
    return voxels
  })
  return { grid: phantom.grid, frames, secondsPerFrame }
}
