import { join } from 'node:path'
import { along, distance } from '../../main/engine/editing/vectors'
import { Random } from '../../main/engine/statistics/random'
import { writeVolume } from '../../main/formats/image'
import { centredGrid, sampled } from './ball-head'

export const ringGrid = centredGrid([48, 54, 42], [2, 2, 2])

const levels = {
  flair: { 0: 100, 1: 150, 2: 210, 4: 180 },
  t1ce: { 0: 100, 1: 55, 2: 85, 4: 230 },
}

/**
 * Writes a small synthetic stripped brain with a ring-enhancing lesion in oedema, and gives its row
 * of a manifest. `n` moves and sizes the lesion.
 */
export async function writeRingHead(folder: string, n: number, { flairShiftMm = [0, 0, 0] } = {}) {
  const random = new Random(`ring head ${n}`)
  const centreMm = [n % 2 ? -18 : 18, 3 * (n % 5) - 8, 4] as const
  const radiusMm = 15 + (n % 4)
  const labelAt = (point) => {
    const depth = distance(point, centreMm) / radiusMm
    return depth > 1 ? 0 : depth > 0.68 ? 2 : depth > 0.4 ? 4 : 1
  }
  const scan = (sequence) =>
    sampled(ringGrid, (point) => {
      const [x, y, z] = point
      if (Math.hypot(x / 43, y / 50, z / 37) >= 1) return 0
      const folds = 8 * Math.sin(Math.abs(x) / 4) * Math.sin(y / 5) * Math.cos(z / 4)
      return levels[sequence][labelAt(point)] + folds + 3 * random.normal()
    })
  const movedGrid = { ...ringGrid, originMm: along(ringGrid.originMm, flairShiftMm) }
  const volumes = {
    flair: { ...scan('flair'), grid: movedGrid },
    t1ce: scan('t1ce'),
    mask: sampled(ringGrid, labelAt),
  }
  const row = { patient: `P${n}`, flair: '', t1ce: '', mask: '' }
  for (const [name, volume] of Object.entries(volumes))
    await writeVolume((row[name] = join(folder, `${n}_${name}.nii`)), volume)
  return row
}
