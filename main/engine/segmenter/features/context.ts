import { components } from '../../image/components'
import { thresholdMask } from '../../intensity/levels'
import type { Level } from '../head'
import type { Maps } from '../maps'
import type { Region } from '../segmenter'
import { addEnclosure } from './enclosure'
import type { Sheet } from './sheet'

/** For each region, its probability at every voxel of a level. */
export type Probabilities = readonly Float32Array[]

export function logit(probability: number): number {
  return Math.log((probability + 0.002) / (1.002 - probability))
}

/** The mean of a scan over a kind of tissue, near each voxel and in the whole level. */
function tissueMeans(
  sheet: Sheet,
  maps: Maps,
  values: Float32Array,
  weight: Float32Array,
  total: number,
  nearby: Float32Array,
): { local: Float32Array; overall: number } {
  const sums = maps.load(values)
  const overall = maps.dot(sums, weight) / (total + 1)
  const local = sheet.read(maps.filter('blur', maps.multiply(sums, weight, sums), [1, 2, 4], sums))
  // Far from the tissue, its local mean gives way to its overall mean.
  for (let n = 0; n < local.length; n++)
    local[n] = (local[n] + 0.002 * overall) / (nearby[n] + 0.002)
  return { local, overall }
}

/** Moves values to a scale that is 0 at one level and about 1 at another, in place. */
function between(values: Float32Array, from: Float32Array, to: Float32Array): Float32Array {
  for (let n = 0; n < values.length; n++) {
    const gap = to[n] - from[n]
    values[n] = ((values[n] - from[n]) * gap) / (gap * gap + 0.5)
  }
  return values
}

/**
 * What the stage before believed around each voxel, and how the voxel compares with this patient's
 * own lesion and normal tissue. That comparison is what adapts to a scanner's contrast.
 */
export function addContext(
  sheet: Sheet,
  maps: Maps,
  level: Level,
  regions: readonly Region[],
  probabilities: Probabilities,
  fade: Float32Array,
): void {
  const { points } = sheet
  maps.scope(() => {
    const brain = maps.load(level.brain)
    const [weight, blurred] = [maps.take(), maps.take()]
    const meansOver = (nearby: Float32Array): ReturnType<typeof tissueMeans>[] => {
      const total = maps.dot(weight, brain)
      return level.scans.map(({ values }) =>
        maps.scope(() => tissueMeans(sheet, maps, values, weight, total, nearby)),
      )
    }
    maps.multiply(maps.ramp(maps.load(probabilities[0], weight), -2, 1, weight), brain, weight)
    const normal = meansOver(sheet.read(maps.filter('blur', weight, [1, 2, 4], blurred)))
    level.scans.forEach(({ sequence }, s) => {
      sheet.put(`${sequence} in normal tissue`, normal[s].local)
    })

    regions.forEach(({ name }, r) => {
      const region = `region ${name}`
      maps.load(probabilities[r], weight)
      sheet.add(`${region} logit`, (n) => logit(weight[points[n]]))
      addEnclosure(sheet, maps, region, weight, fade)
      sheet.sample(`${region} blur 1`, maps.filter('blur', weight, [1], blurred))
      sheet.sample(`${region} blur 2`, maps.filter('blur', blurred, [2], blurred))
      const nearby = sheet.read(maps.filter('blur', blurred, [4], blurred))
      sheet.sampleRoot(`${region} blur 4`, blurred)
      sheet.sampleRoot(`${region} blur 8`, maps.filter('blur', blurred, [8], blurred))
      meansOver(nearby).forEach(({ local, overall }, s) => {
        const { sequence, values } = level.scans[s]
        sheet.put(`${sequence} in ${region}`, local)
        sheet.constant(`${sequence} in all ${region}`, overall)
        sheet.put(
          `${sequence} towards ${region}`,
          between(sheet.read(values), normal[s].local, local),
        )
      })
    })
  })
}

/** How the nearest lesion compares with the patient's others: a speck beside a tumour is seldom one. */
export function addLesions(
  sheet: Sheet,
  maps: Maps,
  { grid }: Level,
  regions: readonly Region[],
  probabilities: Probabilities,
): void {
  const { labels, sizes } = components(
    thresholdMask({ grid, voxels: probabilities[0] }, 0.5),
    'faces',
  )
  const masses = regions.map(() => new Float64Array(sizes.length + 1))
  maps.scope(() => {
    // Numbered by size, so that dilation gives each voxel the largest lesion near it.
    const bySize = sizes.map((_, n) => n + 1).sort((a, b) => sizes[a - 1] - sizes[b - 1])
    const ranks = new Int32Array(sizes.length + 1)
    bySize.forEach((label, n) => (ranks[label] = n + 1))
    const nearest = maps.take().fill(0)
    for (let at = 0; at < labels.length; at++) {
      if (labels[at] === 0) continue
      const rank = (nearest[at] = ranks[labels[at]])
      for (let r = 0; r < masses.length; r++) masses[r][rank] += probabilities[r][at]
    }
    const lesion = sheet.read(maps.filter('dilate', nearest, [1, 1], nearest))
    const [whole] = masses
    regions.forEach(({ name }, r) => {
      const logMass = masses[r].map((mass) => Math.log(mass + 10))
      sheet.add(`lesion's ${name}`, (n) => logMass[lesion[n]])
    })
    sheet.add("lesion's share", (n) => Math.sqrt(whole[lesion[n]] / (whole[sizes.length] + 10)))
    sheet.add("lesion's confidence", (n) =>
      lesion[n] ? whole[lesion[n]] / sizes[bySize[lesion[n] - 1] - 1] : 0.5,
    )
  })
}
