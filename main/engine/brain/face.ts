import { indexMap } from '../image/geometry'
import { resampleNearest } from '../image/nearest'
import { type Grid, identityDirection, type Mask, type Volume } from '../image/volume'
import { type Linear, moveGrid } from '../registration/transform'

/** Tissue this near the brain is kept, wherever it lies. The skin of the brow is further away. */
const marginMm = 8

/**
 * Whether a point of the atlas is on the face: below the middle of the forehead and in front of
 * the temporal poles, and further back at the jaw. The atlas is in MNI space, with y to the back.
 */
function isFacial(yMm: number, zMm: number): boolean {
  return zMm < 25 && -yMm > 20 + Math.min(0, zMm + 50) / 2
}

const millimetres: Grid = {
  size: [1, 1, 1],
  spacingMm: [1, 1, 1],
  originMm: [0, 0, 0],
  direction: identityDirection,
}

function nearBrain({ grid, voxels: depths }: Volume): Mask {
  const voxels = new Uint8Array(depths.length)
  for (let at = 0; at < depths.length; at++) if (depths[at] >= -marginMm) voxels[at] = 1
  return { grid, voxels }
}

/** The voxels of a head's face. `depth` is the depth in mm within its brain, which is negative outside. */
export function faceMask(grid: Grid, toAtlas: Linear, depth: Volume<Float32Array>): Mask {
  const { origin, steps } = indexMap(moveGrid(grid, [toAtlas]), millimetres)
  // This starts as the voxels that are near the brain.
  const { voxels } = resampleNearest(nearBrain(depth), grid)
  for (let z = 0, at = 0; z < grid.size[2]; z++) {
    for (let y = 0; y < grid.size[1]; y++) {
      for (let x = 0; x < grid.size[0]; x++, at++) {
        const yMm = origin[1] + x * steps[0][1] + y * steps[1][1] + z * steps[2][1]
        const zMm = origin[2] + x * steps[0][2] + y * steps[1][2] + z * steps[2][2]
        voxels[at] = Number(voxels[at] === 0 && isFacial(yMm, zMm))
      }
    }
  }
  return { grid, voxels }
}
