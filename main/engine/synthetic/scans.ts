import {
  type Grid,
  identityDirection,
  type Mask,
  type Series,
  type Vec3,
  vec3,
  type Volume,
  voxelCount,
} from '../image/volume'
import type { Random } from '../statistics/random'
import type { Head } from './head'
import { noiseField } from './noise'
import { type AnatomicalSequence, isBrain, type Tissue, tissueNames, tissues } from './tissues'

/** What the planted differences between patients act on. */
export interface LesionTraits {
  /** The size of the lesion's mottling. */
  readonly grainMm: number
  /** Multiplies the depth of the lesion's mottling. */
  readonly heterogeneity: number
  /** Multiplies the blood volume of the enhancing rim and the oedema. */
  readonly vascularity: number
}

/** A head sampled on a grid: each voxel's index in `tissueNames`, and its relative texture. */
export interface Phantom {
  readonly grid: Grid
  readonly tissue: Uint8Array
  readonly texture: Float32Array
}

export function centredGrid(size: Vec3, spacingMm: Vec3): Grid {
  const originMm = vec3((axis) => (-(size[axis] - 1) * spacingMm[axis]) / 2)
  return { size, spacingMm, originMm, direction: identityDirection }
}

export function samplePhantom(
  head: Head,
  traits: LesionTraits,
  grid: Grid,
  random: Random,
): Phantom {
  const tissue = new Uint8Array(voxelCount(grid))
  const texture = new Float32Array(tissue.length)
  const lesionGrain = noiseField(random.fork('lesion'), traits.grainMm)
  const normalGrain = noiseField(random.fork('normal'), 6)
  const [xs, ys, zs] = grid.size.map((length, axis) =>
    Array.from({ length }, (_, index) => grid.originMm[axis] + index * grid.spacingMm[axis]),
  )
  let voxel = 0
  for (const z of zs) {
    for (const y of ys) {
      for (const x of xs) {
        const name = head(x, y, z)
        if (name !== 'air') {
          const { label, mottle } = tissues[name]
          const grain = label ? traits.heterogeneity * lesionGrain(x, y, z) : normalGrain(x, y, z)
          tissue[voxel] = tissueNames.indexOf(name)
          texture[voxel] = Math.exp(mottle * grain)
        }
        voxel++
      }
    }
  }
  return { grid, tissue, texture }
}

function byTissue({ grid, tissue }: Phantom, valueOf: (name: Tissue) => number): Mask {
  const values = tissueNames.map(valueOf)
  return { grid, voxels: tissue.map((index) => values[index]) }
}

export function labelMap(phantom: Phantom): Volume<Uint8Array> {
  return byTissue(phantom, (name) => tissues[name].label)
}

export function brainMask(phantom: Phantom): Mask {
  return byTissue(phantom, (name) => Number(isBrain(name)))
}

const noiseSd = 11

/** One sequence, with a scanner gain of its own and the blur of partial volume within the slice. */
export function anatomicalScan(
  { grid, tissue, texture }: Phantom,
  sequence: AnatomicalSequence,
  random: Random,
): Volume<Int16Array> {
  const gain = Math.exp(0.25 * random.normal())
  // Lesions differ from patient to patient, so that no one feature gives a tissue away.
  const brightness = tissueNames.map(
    (name) => tissues[name][sequence] * Math.exp(tissues[name].label ? 0.2 * random.normal() : 0),
  )
  const sharp = texture.map((factor, voxel) => factor * brightness[tissue[voxel]])
  const voxels = new Int16Array(sharp.length)
  const [width] = grid.size
  for (let i = width; i < voxels.length - width; i++) {
    const around = sharp[i - 1] + sharp[i + 1] + sharp[i - width] + sharp[i + width]
    const value = 0.6 * sharp[i] + 0.1 * around
    if (value > 0) voxels[i] = Math.round(gain * Math.abs(value + noiseSd * random.normal()))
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
export function perfusionSeries(
  { grid, tissue, texture }: Phantom,
  { vascularity }: LesionTraits,
  frameCount: number,
  random: Random,
): Series {
  const arrivalSeconds = secondsPerFrame * (9 + 3 * random.uniform())
  const dose = 0.2 * Math.exp(0.1 * random.normal())
  const baseline = tissueNames.map((name) => (isBrain(name) ? 1 : 0.3) * tissues[name].t2)
  const bloodVolume = tissueNames.map(
    (name) =>
      tissues[name].bloodVolume * (name === 'enhancing' || name === 'oedema' ? vascularity : 1),
  )
  const frames = Array.from({ length: frameCount }, (_, frame) => {
    const concentration = dose * bolus(frame * secondsPerFrame - arrivalSeconds)
    const voxels = new Int16Array(tissue.length)
    for (let i = 0; i < voxels.length; i++) {
      if (tissue[i] === 0) continue
      const fall = Math.exp(-concentration * bloodVolume[tissue[i]] * texture[i] ** 2)
      voxels[i] = Math.round(
        Math.abs(baseline[tissue[i]] * texture[i] * fall + noiseSd * random.normal()),
      )
    }
    return voxels
  })
  return { grid, frames, secondsPerFrame }
}
