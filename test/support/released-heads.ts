import { join } from 'node:path'
import { Random } from '../../main/engine/statistics/random'
import { writeVolume } from '../../main/formats/image'
import { centredGrid, sampled } from './ball-head'

// version-1-heads.gyrus was trained on the first 12 of these, so what they hold must not change.

const fine = centredGrid([44, 52, 30], [3, 3, 4])
const thick = centredGrid([40, 46, 22], [3.5, 3.5, 5.5])

const brightness = {
  t1ce: { brain: 400, ventricle: 120, oedema: 330, enhancing: 800, necrosis: 200 },
  flair: { brain: 300, ventricle: 60, oedema: 620, enhancing: 500, necrosis: 380 },
  adc: { brain: 800, ventricle: 3000, oedema: 1400, enhancing: 1050, necrosis: 2100 },
}
const labelValues = { necrosis: 1, oedema: 2, enhancing: 4 }

/**
 * Synthetic stripped heads, as a manifest's rows. Each has a bias field, a FLAIR that is out of
 * place on a grid of its own, and an ADC map. Every fourth has no enhancement.
 */
export async function releasedHeads(folder: string, numbers: readonly number[]) {
  const rows = []
  for (const n of numbers) {
    const random = new Random(`released head ${n}`)
    const radiusMm = 18 + 3 * (n % 2) + 4 * random.uniform()
    const centreMm = [n % 3 ? 28 : -28, 30 * random.uniform() - 15, 10]
    const tissueAt = ([x, y, z]) => {
      const depth = Math.hypot(x - centreMm[0], y - centreMm[1], z - centreMm[2]) / radiusMm
      if (Math.hypot(x / 60, y / 70, z / 52) >= 1) return null
      if (depth < 0.7) return depth < 0.35 || n % 4 === 0 ? 'necrosis' : 'enhancing'
      if (depth < 1) return 'oedema'
      return Math.hypot(x / 9, (y - 8) / 28, z / 12) < 1 ? 'ventricle' : 'brain'
    }
    const row = { patient: `head-${n}`, kind: n % 2 ? 'B' : 'A' }
    const write = async (column, volume) => {
      row[column] = `head-${n}-${column}.nii`
      await writeVolume(join(folder, row[column]), volume)
    }
    for (const [sequence, levels] of Object.entries(brightness)) {
      const [gain, slope] = sequence === 'adc' ? [1, 0] : [1 + random.uniform(), 0.002]
      const [grid, shiftMm] = sequence === 'flair' ? [thick, 4] : [fine, 0]
      const valueAt = ([x, y, z]) => {
        const tissue = tissueAt([x + shiftMm, y - shiftMm, z])
        if (!tissue) return 0
        const noise = (tissue in labelValues ? 0.05 + 0.03 * (n % 2) : 0.03) * random.normal()
        return gain * levels[tissue] * Math.exp(slope * y + noise)
      }
      await write(sequence, sampled(grid, valueAt))
    }
    await write(
      'mask',
      sampled(fine, (point) => labelValues[tissueAt(point)] ?? 0),
    )
    rows.push(row)
  }
  return rows
}
