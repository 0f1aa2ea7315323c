import type { Random } from '../statistics/random'
import { type Anatomy, atlasLevels } from './anatomy'
import { coreReachMm, type Glioma } from './glioma'
import { noiseField, ramp, roughField } from './noise'
import type { PaintedTissue } from './tissues'

/** One voxel of the brain. A single object is reused for all of them. */
export interface Spot {
  voxel: number
  /** In the patient, in millimetres. Texture is laid out here, so that no warp stretches it. */
  x: number
  y: number
  z: number
  /** In the atlas. */
  u: number
  v: number
  w: number
  /** The healthy tissue, as its brightness in the atlas. */
  level: number
  mmToVentricle: number
}

/** A tissue fills `share` of a voxel. `grain` is its texture there, about 0 and mostly within ±1. */
export interface Patch {
  readonly voxel: number
  readonly share: number
  readonly grain: number
}

export type Layers = Readonly<Record<PaintedTissue, Patch[]>>

const { fluid, grey, white } = atlasLevels

function paint(layer: Patch[], { voxel }: Spot, share: number, grain = 0): void {
  if (share > 0.01) layer.push({ voxel, share, grain })
}

const truthLabels = { core: 1, oedema: 2, enhancing: 4 } as const

/** Paints the tumour and its oedema, closes the sulci around them, and gives the true label. */
export function lesionPainter(
  { traits, coreDepthMmAt, oedemaAt }: Glioma,
  layers: Layers,
  random: Random,
): (spot: Spot) => number {
  const { rimMm, enhances, grainMm, heterogeneity } = traits
  const outline = roughField(random.fork('outline'), 7)
  const thickness = noiseField(random.fork('thickness'), 13)
  const lining = roughField(random.fork('lining'), 5)
  const septa = noiseField(random.fork('septa'), 12)
  const water = roughField(random.fork('water'), grainMm)
  const uptake = roughField(random.fork('uptake'), grainMm)
  // A tumour that does not enhance fades into the brain.
  const edgeMm = enhances ? 0.9 : 3

  function paintEnhancement(spot: Spot, depthMm: number, core: number): number {
    const { x, y, z } = spot
    const bulk = thickness(x, y, z)
    const grain = heterogeneity * uptake(x, y, z)
    if (!enhances) {
      const patch = ramp(3, 7, depthMm) * ramp(0.6, 1.5, bulk + 0.3 * grain)
      paint(layers.enhancing, spot, 0.45 * patch, grain)
      return patch > 0.9 ? truthLabels.enhancing : truthLabels.core
    }
    const pastRimMm = depthMm + 1.5 * lining(x, y, z) - rimMm * Math.exp(0.65 * bulk)
    // Strands of living tumour reach from the rim into the necrosis.
    const strand =
      (1 - ramp(0, 0.36, Math.abs(septa(x, y, z)))) * (1 - ramp(0, 3 * rimMm, pastRimMm))
    const necrosis = ramp(-1.5, 1.5, pastRimMm) * (1 - 0.6 * strand) * ramp(0, 1.8, depthMm)
    paint(layers.enhancing, spot, core, grain)
    paint(layers.necrosis, spot, necrosis, heterogeneity * water(y, z, x))
    return necrosis > 0.5 ? truthLabels.core : truthLabels.enhancing
  }

  return (spot) => {
    const { x, y, z, u, v, w } = spot
    const smoothDepthMm = coreDepthMmAt(u, v, w)
    const nearness = oedemaAt(u, v, w)
    if (smoothDepthMm <= -coreReachMm && nearness <= 0) return 0
    const ventricle =
      (1 - ramp(1, 3, spot.mmToVentricle)) * (1 - ramp(fluid + 10, grey, spot.level))
    if (spot.level >= fluid && spot.level < grey) {
      const swelling = ramp(-coreReachMm, -3, smoothDepthMm) * ramp(2, 5, spot.mmToVentricle)
      spot.level += 0.8 * swelling * (grey - spot.level)
    }
    if (smoothDepthMm < -8 && nearness <= -0.08) return 0

    const roughness = outline(x, y, z)
    const depthMm = smoothDepthMm + 0.8 * roughness
    const grain = heterogeneity * water(x, y, z)
    // Oedema keeps to white matter. Only next to the core is the cortex swollen too.
    const inWhiteMatter =
      ramp(-0.04, 0.3, nearness + 0.04 * roughness) *
      (0.66 + 0.34 * ramp(0.1, 0.7, nearness)) *
      ramp(grey + 4, white - 6, spot.level)
    const inCortex =
      0.7 * ramp(-5, 0.5, depthMm + 2 * thickness(z, x, y)) * ramp(fluid + 20, grey, spot.level)
    const oedema = Math.max(inWhiteMatter, inCortex) * (1 - ventricle)
    paint(layers.oedema, spot, oedema, grain)
    const core = ramp(-edgeMm, edgeMm, depthMm) * (1 - ventricle)
    paint(layers.tumour, spot, core, grain)
    const coreLabel = core > 0 ? paintEnhancement(spot, depthMm, core) : 0
    return core > 0.5 ? coreLabel : oedema > 0.3 ? truthLabels.oedema : 0
  }
}

/** What enhances in a healthy brain: the choroid plexus, the sagittal sinus and veins in the sulci. */
export function vesselPainter(
  anatomy: Anatomy,
  layers: Layers,
  random: Random,
): (spot: Spot) => void {
  const [first, second] = [0, 1].map((n) => noiseField(random.fork(n), 13))
  return (spot) => {
    const { x, y, z, u, v, w, level, mmToVentricle } = spot
    if (level < fluid || level > grey - 8) return
    if (mmToVentricle < 3) {
      // The atlas shows the plexus as grey within the back of the ventricles.
      const plexus = (1 - ramp(0, 0.5, mmToVentricle)) * ramp(fluid + 8, fluid + 30, level)
      return paint(layers.vessel, spot, 0.6 * plexus * ramp(18, 30, v), first(x, y, z))
    }
    const inFluid = 1 - ramp(fluid + 20, grey - 8, level)
    const atMidline = (1 - ramp(1.5, 4, Math.abs(u))) * ramp(0, 15, w + v / 4 - 15)
    const sinus = atMidline && atMidline * (1 - ramp(0, 4, anatomy.depthMmAt(u, v, w)))
    // Two fields are both near 0 along winding lines.
    const off = Math.abs(first(x, y, z))
    const vein = off < 0.2 ? 1 - ramp(0.05, 0.2, Math.hypot(off, second(x, y, z))) : 0
    paint(layers.vessel, spot, inFluid * Math.max(0.8 * sinus, 0.85 * vein))
  }
}

/** The thin bright lining of the ventricles on FLAIR, which thickens with age. */
export function ageingPainter(age: number, layers: Layers, random: Random): (spot: Spot) => void {
  const unevenness = noiseField(random, 14)
  const widthMm = 1.5 + 2 * ramp(40, 85, age)
  return (spot) => {
    const { x, y, z, level, mmToVentricle } = spot
    if (mmToVentricle > 2 * widthMm || level < grey) return
    const reachMm = widthMm * (1 + 0.8 * Math.tanh(unevenness(x, y, z)))
    paint(
      layers.gliosis,
      spot,
      0.7 * (1 - ramp(0, reachMm, mmToVentricle - 0.5)) * ramp(grey, grey + 12, level),
    )
  }
}
