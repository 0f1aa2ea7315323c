import { sum } from '../../statistics/descriptive'
import type { Level } from '../head'
import type { Maps } from '../maps'
import type { Region } from '../segmenter'
import type { FeatureTable } from './feature-table'

/** For each region, its probability at every voxel of a level. */
export type Probabilities = readonly Float32Array[]

export function logit(probability: number): number {
  return Math.log((probability + 0.002) / (1.002 - probability))
}

/** The mean of a scan over a kind of tissue near each voxel. */
function tissueMeans(
  table: FeatureTable,
  maps: Maps,
  values: Float32Array,
  weight: Float32Array,
  total: number,
  nearby: Float32Array,
): Float32Array {
  const sums = maps.load(values)
  const overall = maps.dot(sums, weight) / (total + 1)
  const local = table.read(maps.filter('blur', maps.multiply(sums, weight, sums), [1, 2, 4], sums))
  // Far from the tissue, the local mean is unreliable, so it tends to the overall mean.
  for (let n = 0; n < local.length; n++)
    local[n] = (local[n] + 0.002 * overall) / (nearby[n] + 0.002)
  return local
}

const binsPerUnit = 16
const binCount = 16 * binsPerUnit

function binOf(value: number): number {
  return Math.max(0, Math.min(binCount - 1, binCount / 2 + binsPerUnit * value)) | 0
}

/** Replaces values by the logit of their rank among a map's weighted values. No change of contrast alters it. */
function ranksAmong(
  values: Float32Array,
  map: Float32Array,
  weight: Float32Array,
  covered: Uint8Array,
): Float32Array {
  const counts = new Float64Array(binCount)
  for (let at = 0; at < map.length; at += 7) if (covered[at]) counts[binOf(map[at])] += weight[at]
  const total = sum(counts) + 1e-9
  let below = 0
  const logits = counts.map((count) => logit(((below += count) - count / 2) / total))
  for (let n = 0; n < values.length; n++) values[n] = logits[binOf(values[n])]
  return values
}

/** Moves values to a scale that is 0 at one level and about 1 at another, in place. */
function between(values: Float32Array, from: Float32Array, to: Float32Array): Float32Array {
  for (let n = 0; n < values.length; n++) {
    const gap = to[n] - from[n]
    values[n] = ((values[n] - from[n]) * gap) / (gap * gap + 0.5)
  }
  return values
}

/** The weight of normal tissue: the brain, where a lesion is unlikely. */
function normalTissue(maps: Maps, brain: Float32Array, whole: Float32Array): Float32Array {
  const weight = maps.load(whole)
  return maps.multiply(maps.ramp(weight, -2, 1, weight), brain, weight)
}

/**
 * The previous stage's probabilities around each voxel, and how the voxel compares with this
 * patient's own lesion and normal tissue nearby. This comparison adapts the segmenter to a
 * scanner's contrast.
 */
export function addContext(
  table: FeatureTable,
  maps: Maps,
  level: Level,
  regions: readonly Region[],
  probabilities: Probabilities,
): void {
  maps.scope(() => {
    const brain = maps.load(level.brain)
    const [weight, blurred] = [normalTissue(maps, brain, probabilities[0]), maps.take()]
    const meansOver = (nearby: Float32Array): Float32Array[] => {
      const total = maps.dot(weight, brain)
      return level.scans.map(({ values }) =>
        maps.scope(() => tissueMeans(table, maps, values, weight, total, nearby)),
      )
    }
    const normal = meansOver(table.read(maps.filter('blur', weight, [1, 2, 4], blurred)))
    level.scans.forEach(({ sequence }, s) => table.put(`${sequence} in normal tissue`, normal[s]))

    regions.forEach(({ name }, r) => {
      const region = `region ${name}`
      maps.load(probabilities[r], weight)
      table.add(`${region} logit`, (n) => logit(weight[table.points[n]]))
      table.sample(`${region} blur 1`, maps.filter('blur', weight, [1], blurred))
      table.sample(`${region} blur 2`, maps.filter('blur', blurred, [2], blurred))
      table.sampleRoot(`${region} blur 4`, maps.filter('blur', blurred, [4], blurred))
      meansOver(table.read(blurred)).forEach((local, s) => {
        const { sequence, values } = level.scans[s]
        table.put(`${sequence} in ${region}`, local)
        table.put(`${sequence} towards ${region}`, between(table.read(values), normal[s], local))
      })
    })
  })
}

/** How each voxel ranks among all of the patient's normal tissue. */
export function addRanks(table: FeatureTable, maps: Maps, level: Level, whole: Float32Array): void {
  maps.scope(() => {
    const [weight, blurred] = [normalTissue(maps, maps.load(level.brain), whole), maps.take()]
    for (const { sequence, values, covered } of level.scans) {
      maps.load(values, blurred)
      for (const step of [0, 1, 2]) {
        if (step > 0) maps.filter('blur', blurred, [step], blurred)
        table.put(
          `${sequence} rank ${step}`,
          ranksAmong(table.read(blurred), blurred, weight, covered),
        )
      }
    }
  })
}
