import { type Vec3, vec3 } from '../image/volume'
import type { Random } from '../statistics/random'
import { noiseField } from './noise'
import type { Tissue } from './tissues'

/** The tissue at a world position. The head is centred on the origin and symmetric about x = 0. */
export type Head = (x: number, y: number, z: number) => Tissue

const typicalSemiAxesMm: Vec3 = [64, 82, 58]
const fluidMm = 2
const skullMm = 6
const scalpMm = 5

function inVentricle(side: number, y: number, z: number): boolean {
  // The horns curve outward and downward from the body.
  const outward = 7 + 0.008 * y * y + 0.05 * y
  const height = 6 - 0.006 * y * y
  return ((side - outward) / 5) ** 2 + (y / 36) ** 4 + ((z - height) / 9) ** 2 < 1
}

function healthyHead(random: Random): Head {
  const [a, b, c] = vec3((axis) => typicalSemiAxesMm[axis] * (0.94 + 0.08 * random.uniform()))
  const folds = noiseField(random.fork('folds'), 15)
  return (x, y, z) => {
    const side = Math.abs(x)
    // Narrower at the forehead than behind the ears.
    const across = side / (a * (1 + (0.08 * y) / b))
    const depthMm = (1 - Math.sqrt(across ** 2 + (y / b) ** 2 + (z / c) ** 2)) * a
    if (depthMm < -skullMm - scalpMm) return 'air'
    if (depthMm < -skullMm) return 'scalp'
    if (depthMm < 0) return 'skull'
    if (inVentricle(side, y, z)) return 'fluid'
    const belowCallosum = (y / 44) ** 2 + (z / 22) ** 2 < 1
    const cortexDepthMm = Math.min(depthMm - fluidMm, belowCallosum ? Infinity : side - 1)
    if (cortexDepthMm < 0) return 'fluid'
    if (cortexDepthMm < 3) return 'grey'
    // Sulci follow the zero crossings of a smooth field, and close with depth.
    const reachMm = depthMm < 1.8 * cortexDepthMm + fluidMm ? 19 : 11
    if (cortexDepthMm < reachMm) {
      const opening = Math.sqrt(1 - cortexDepthMm / reachMm)
      const fold = Math.abs(folds(side, y, z))
      if (fold < 0.07 * opening - 0.02) return 'fluid'
      if (fold < 0.27 * opening) return 'grey'
    }
    const inNuclei = ((side - 22) / 8) ** 2 + ((y + 4) / 18) ** 2 + ((z + 5) / 11) ** 2 < 1
    return inNuclei ? 'grey' : 'white'
  }
}

/** A head with one ring-enhancing lesion: a necrotic centre, an enhancing rim and oedema around it. */
export function headWithLesion(random: Random): Head {
  const healthy = healthyHead(random.fork('anatomy'))
  const between = (low: number, high: number): number => low + (high - low) * random.uniform()
  const centre = [(random.integer(2) ? 1 : -1) * between(28, 34), between(-24, 30), between(0, 14)]
  const radiusMm = between(17, 28)
  const core = between(0.68, 0.88)
  const necrotic = core * between(0.6, 0.86)
  const outline = noiseField(random.fork('outline'), 13)
  const lining = noiseField(random.fork('lining'), 8)
  return (x, y, z) => {
    const tissue = healthy(x, y, z)
    if (tissue !== 'white' && tissue !== 'grey' && tissue !== 'fluid') return tissue
    const reach =
      Math.sqrt((x - centre[0]) ** 2 + ((y - centre[1]) / 1.2) ** 2 + (z - centre[2]) ** 2) /
      radiusMm
    if (reach > 1.5) return tissue
    const lobed = reach * (1 + 0.16 * outline(x, y, z))
    if (lobed < core) return lobed + 0.07 * lining(x, y, z) < necrotic ? 'necrosis' : 'enhancing'
    return lobed < 1 && tissue !== 'fluid' ? 'oedema' : tissue
  }
}
