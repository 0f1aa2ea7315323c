import { type Structure, structures, tissueLabels } from '../atlas/atlas'
import { indexOf } from '../editing/slices'
import { gaussianBlur } from '../filters/gaussian'
import { boundingBox, type Box, crop, growBox } from '../image/box'
import { depthIn, distanceTo } from '../image/distance'
import { indexToWorld } from '../image/geometry'
import { type Grid, type Mask, type Vec3, vec3, voxelVolumeMm3 } from '../image/volume'
import type { Random } from '../statistics/random'
import { type Anatomy, atlasLevels, fieldOf } from './anatomy'
import { type Field, ramp, roughField } from './noise'
import { weightedChoice } from './random-choices'
import { type Spread, spread } from './spread'

/** What sets one tumour apart from another, and what planted differences act on. */
export interface LesionTraits {
  /** The brain that the core and the oedema take up. Mass effect then makes the core larger. */
  readonly coreMl: number
  readonly oedemaMl: number
  /** The typical thickness of the enhancing rim. All within it is necrosis. */
  readonly rimMm: number
  /** If not, the core is solid, with at most a faint patch of enhancement. */
  readonly enhances: boolean
  /** The size of the lesion's mottling. */
  readonly grainMm: number
  /** Multiplies the depth of the lesion's mottling. */
  readonly heterogeneity: number
  /** Multiplies the lesion's blood volume, and the brightness that contrast adds to its rim. */
  readonly vascularity: number
}

/** Where a tumour lies in the atlas, before it has pushed anything aside. */
export interface Glioma {
  readonly traits: LesionTraits
  readonly centreMm: Vec3
  /** Below the core's surface, and negative outside it. */
  readonly coreDepthMmAt: Field
  /** 1 at the core, 0 at the edge of the oedema, and negative beyond. */
  readonly oedemaAt: Field
}

/** How far from the core `coreDepthMmAt` is known. */
export const coreReachMm = 20

const lobeShares = { frontal: 0.38, temporal: 0.3, parietal: 0.24, occipital: 0.08 }

/** A voxel of white matter in one lobe, clear of the midline, the ventricles and the surface. */
function chooseOrigin(anatomy: Anatomy, random: Random): number {
  const { grid, voxels } = anatomy.head
  const lobe = structures.indexOf(weightedChoice(random, lobeShares))
  for (;;) {
    const voxel = random.integer(voxels.length)
    if (anatomy.structures.voxels[voxel] !== lobe || voxels[voxel] < atlasLevels.white - 6) continue
    const [x, y, z] = indexToWorld(grid, indexOf(grid, voxel))
    if (Math.abs(x) > 16 && anatomy.depthMmAt(x, y, z) > 15 && anatomy.mmToVentricleAt(x, y, z) > 7)
      return voxel
  }
}

/**
 * How hard it is to spread through each voxel of the atlas. Nothing crosses the ventricles, the
 * brain's surface, the tentorium or the falx. The corpus callosum leads under the falx.
 */
function resistanceOf(
  { head, depth, tissues, structures: parts }: Anatomy,
  resistances: { grey: number; fluid: number },
  unevenness: Field,
): (voxel: number) => number {
  const { grid } = head
  const { fluid, grey, white } = atlasLevels
  return (voxel) => {
    const index = indexOf(grid, voxel)
    const [x, y, z] = indexToWorld(grid, index)
    const part: Structure = structures[parts.voxels[voxel]]
    const isBarrier =
      index[2] === 0 ||
      depth.voxels[voxel] < 4 ||
      tissues.voxels[voxel] === tissueLabels.ventricle ||
      part === 'cerebellum' ||
      part === 'brainstem' ||
      (Math.abs(x) < 2 && part !== 'corpus_callosum')
    if (isBarrier) return Infinity
    const level = head.voxels[voxel]
    const ofTissue =
      1 +
      resistances.grey * (1 - ramp(grey, white - 4, level)) +
      resistances.fluid * (1 - ramp(fluid, grey, level))
    // Tightly packed fibres hold a tumour and its oedema back.
    const ofPart = part === 'corpus_callosum' || part === 'internal_capsule' ? 2.5 : 1
    return ofTissue * ofPart * (1 + Math.exp(unevenness(x, y, z)))
  }
}

function reached(grid: Grid, { arrival, end }: Spread): Mask {
  const voxels = new Uint8Array(arrival.length)
  for (let at = 0; at < voxels.length; at++) if (arrival[at] < end) voxels[at] = 1
  return { grid, voxels }
}

function boxAround(mask: Mask, marginMm: number): Box {
  const margin = vec3((axis) => Math.ceil(marginMm / mask.grid.spacingMm[axis]))
  const box = boundingBox(mask)
  if (!box) throw new Error('A synthetic lesion is empty')
  return growBox(box, margin, mask.grid)
}

function signedDepth(core: Mask): Field {
  const part = crop(core, boxAround(core, coreReachMm))
  const outside = distanceTo(part).voxels
  const halfVoxelMm = part.grid.spacingMm[0] / 2
  const voxels = depthIn(part).voxels.map((mm, at) =>
    mm > 0 ? mm - halfVoxelMm : halfVoxelMm - outside[at],
  )
  return fieldOf(gaussianBlur({ grid: part.grid, voxels }, 1.6), -coreReachMm)
}

/** The same `random` with larger volumes gives the same tumour, grown. */
export function growGlioma(anatomy: Anatomy, traits: LesionTraits, random: Random): Glioma {
  const { grid } = anatomy.head
  const voxelsIn = (ml: number): number => (1000 * ml) / voxelVolumeMm3(grid)
  const origin = chooseOrigin(anatomy, random.fork('origin'))
  const lobes = roughField(random.fork('lobes'), 16)
  const coreResistance = resistanceOf(
    anatomy,
    { grey: 0.6, fluid: 4 },
    (x, y, z) => 0.6 + 1.7 * lobes(x, y, z),
  )
  const core = reached(grid, spread(grid, [origin], voxelsIn(traits.coreMl), coreResistance))

  const coreVoxels: number[] = []
  for (let at = 0; at < core.voxels.length; at++) if (core.voxels[at]) coreVoxels.push(at)
  const tracts = roughField(random.fork('tracts'), 36)
  const oedemaResistance = resistanceOf(
    anatomy,
    { grey: 9, fluid: 30 },
    (x, y, z) => 0.4 + 1.9 * tracts(x, y, z),
  )
  const oedema = spread(grid, coreVoxels, voxelsIn(traits.oedemaMl), oedemaResistance)
  const times = crop({ grid, voxels: oedema.arrival }, boxAround(reached(grid, oedema), 4))
  const beyond = -0.2
  const nearness = times.voxels.map((time) => Math.max(beyond, 1 - time / oedema.end))
  return {
    traits,
    centreMm: indexToWorld(grid, indexOf(grid, origin)),
    coreDepthMmAt: signedDepth(core),
    oedemaAt: fieldOf({ grid: times.grid, voxels: nearness }, beyond),
  }
}
