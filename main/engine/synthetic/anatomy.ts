import { type Atlas, tissueLabels } from '../atlas/atlas'
import { distanceTo } from '../image/distance'
import { Interpolant } from '../image/interpolant'
import type { Volume } from '../image/volume'
import type { Field } from './noise'

/** The brightness of each pure tissue in the Colin 27 T1 scan. Other values are mixtures. */
export const atlasLevels = { fluid: 32, grey: 84, white: 112 } as const

export interface AtlasVolumes extends Atlas {
  /** At 1 mm, and 0 outside the brain. The others are at 2 mm, and share one grid. */
  readonly brain: Volume
  readonly head: Volume
  /** In quarters of a millimetre. */
  readonly depth: Volume
}

/** The real brain that every synthetic one is made from. Its fields take atlas millimetres. */
export interface Anatomy extends AtlasVolumes {
  readonly levelAt: Field
  /** Below the brain's surface, and negative outside it. */
  readonly depthMmAt: Field
  readonly mmToVentricleAt: Field
}

/** Reads a volume between its voxels. Its axes must lie along the world's, as the atlas's do. */
export function fieldOf({ grid, voxels }: Volume, outside: number): Field {
  const interpolant = new Interpolant(new Float64Array(voxels), grid.size, 2)
  const [left, front, bottom] = grid.originMm
  const [perX, perY, perZ] = grid.spacingMm.map((mm, axis) => grid.direction[4 * axis] / mm)
  const [lastX, lastY, lastZ] = grid.size.map((length) => length - 1)
  const point = new Float64Array(4)
  return (x, y, z) => {
    const i = (point[0] = (x - left) * perX)
    const j = (point[1] = (y - front) * perY)
    const k = (point[2] = (z - bottom) * perZ)
    if (i < 0 || j < 0 || k < 0 || i > lastX || j > lastY || k > lastZ) return outside
    interpolant.write(point, 0, point, 3)
    return point[3]
  }
}

export function anatomyOf(volumes: AtlasVolumes): Anatomy {
  const { grid, voxels } = volumes.tissues
  const ventricles = new Uint8Array(voxels).map((label) => Number(label === tissueLabels.ventricle))
  const quartersAt = fieldOf(volumes.depth, -128)
  return {
    ...volumes,
    levelAt: fieldOf(volumes.brain, 0),
    depthMmAt: (x, y, z) => quartersAt(x, y, z) / 4,
    mmToVentricleAt: fieldOf(distanceTo({ grid, voxels: ventricles }), 100),
  }
}
