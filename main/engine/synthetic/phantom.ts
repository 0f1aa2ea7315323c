import { indexToWorld } from '../image/geometry'
import {
  type Grid,
  identityDirection,
  type Mask,
  type Vec3,
  vec3,
  voxelCount,
} from '../image/volume'
import type { Random } from '../statistics/random'
import { type Anatomy, atlasLevels } from './anatomy'
import type { Glioma } from './glioma'
import type { ToAtlas } from './head-shape'
import { ageingPainter, type Layers, lesionPainter, type Spot, vesselPainter } from './painters'

/** Everything about one patient's brain at one visit. */
export interface SyntheticBrain {
  readonly anatomy: Anatomy
  readonly age: number
  readonly glioma: Glioma
  readonly toAtlas: ToAtlas
}

/** A brain sampled on a grid, before any scanner has seen it. */
export interface Phantom {
  readonly grid: Grid
  /** The healthy tissue, as its brightness in the atlas. 0 outside the brain. */
  readonly levels: Uint8Array
  readonly layers: Layers
  /** The lesion's trait of that name. */
  readonly vascularity: number
  /** The true outline, with the labels of BraTS. */
  readonly truth: Mask
}

export function centredGrid(fieldOfViewMm: Vec3, spacingMm: Vec3): Grid {
  const size = vec3((axis) => Math.round(fieldOfViewMm[axis] / spacingMm[axis]))
  const originMm = vec3((axis) => (-(size[axis] - 1) * spacingMm[axis]) / 2)
  return { size, spacingMm, originMm, direction: identityDirection }
}

const nodeSpacingMm = 6

/**
 * Visits each voxel with its place in the atlas. The map is smooth and slow to compute, so it is
 * computed on a lattice and interpolated.
 */
function forEachSpot(grid: Grid, toAtlas: ToAtlas, visit: (spot: Spot) => void): void {
  const steps = vec3((axis) => Math.max(1, Math.round(nodeSpacingMm / grid.spacingMm[axis])))
  const [across, along, up] = vec3((axis) => Math.floor((grid.size[axis] - 1) / steps[axis]) + 2)
  const rowLength = 3 * across
  const nodes = new Float64Array(rowLength * along * up)
  for (let node = 0; node < across * along * up; node++) {
    const index = [
      node % across,
      Math.floor(node / across) % along,
      Math.floor(node / across / along),
    ]
    nodes.set(
      toAtlas(
        indexToWorld(
          grid,
          vec3((axis) => index[axis] * steps[axis]),
        ),
      ),
      3 * node,
    )
  }
  const [width, height, depth] = grid.size
  const row = new Float64Array(rowLength)
  const spot: Spot = {
    voxel: 0,
    x: 0.5,
    y: 0.5,
    z: 0.5,
    u: 0.5,
    v: 0.5,
    w: 0.5,
    level: 0.5,
    mmToVentricle: 0.5,
  }
  for (let k = 0; k < depth; k++) {
    for (let j = 0; j < height; j++) {
      const [b, c] = [(j / steps[1]) % 1, (k / steps[2]) % 1]
      const below = rowLength * (Math.floor(j / steps[1]) + along * Math.floor(k / steps[2]))
      const above = below + rowLength * along
      for (let n = 0; n < rowLength; n++) {
        const low = (1 - b) * nodes[below + n] + b * nodes[below + rowLength + n]
        const high = (1 - b) * nodes[above + n] + b * nodes[above + rowLength + n]
        row[n] = (1 - c) * low + c * high
      }
      spot.y = grid.originMm[1] + j * grid.spacingMm[1]
      spot.z = grid.originMm[2] + k * grid.spacingMm[2]
      for (let i = 0; i < width; i++, spot.voxel++) {
        const node = Math.floor(i / steps[0])
        const a = i / steps[0] - node
        const n = 3 * node
        spot.x = grid.originMm[0] + i * grid.spacingMm[0]
        spot.u = row[n] + a * (row[n + 3] - row[n])
        spot.v = row[n + 1] + a * (row[n + 4] - row[n + 1])
        spot.w = row[n + 2] + a * (row[n + 5] - row[n + 2])
        visit(spot)
      }
    }
  }
}

export function samplePhantom(
  { anatomy, age, glioma, toAtlas }: SyntheticBrain,
  grid: Grid,
  random: Random,
): Phantom {
  const levels = new Uint8Array(voxelCount(grid))
  const truth = new Uint8Array(levels.length)
  const layers: Layers = {
    vessel: [],
    gliosis: [],
    oedema: [],
    tumour: [],
    enhancing: [],
    necrosis: [],
  }
  const paintLesion = lesionPainter(glioma, layers, random.fork('lesion'))
  const paintVessels = vesselPainter(anatomy, layers, random.fork('vessels'))
  const paintAgeing = ageingPainter(age, layers, random.fork('ageing'))
  forEachSpot(grid, toAtlas, (spot) => {
    const level = anatomy.levelAt(spot.u, spot.v, spot.w)
    if (level < atlasLevels.fluid / 2) return
    spot.level = level
    spot.mmToVentricle = anatomy.mmToVentricleAt(spot.u, spot.v, spot.w)
    truth[spot.voxel] = paintLesion(spot)
    paintVessels(spot)
    paintAgeing(spot)
    levels[spot.voxel] = Math.round(spot.level)
  })
  return {
    grid,
    levels,
    layers,
    vascularity: glioma.traits.vascularity,
    truth: { grid, voxels: truth },
  }
}

export function brainMask({ grid, levels }: Phantom): Mask {
  return { grid, voxels: levels.map(Math.sign) }
}
