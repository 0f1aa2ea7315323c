import type { Level } from '../head'
import { Maps } from '../maps'
import type { Region } from '../segmenter'
import { addDepth, addPosition, mirrorPoints } from './anatomy'
import { addDetail, addSurroundings } from './appearance'
import { addContext, addRanks, type Probabilities } from './context'
import { addEnclosure, rayFade } from './enclosure'
import { FeatureTable } from './feature-table'

/** The features of some voxels that depend on the scans alone, in a whole head at 2 mm. */
export function describeScans(level: Level, points: Int32Array): FeatureTable {
  const table = new FeatureTable(points)
  addPosition(table, level)
  Maps.use(level.grid.size, (maps) => {
    const [fade, mirrored] = [rayFade(maps), mirrorPoints(level, points)]
    addDepth(table, maps, level)
    for (const scan of level.scans) {
      addDetail(table, maps, scan)
      addSurroundings(table, maps, scan, fade, mirrored)
    }
  })
  return table
}

/** Adds the features that depend on the previous stage's probabilities. */
export function describePreviousStage(
  table: FeatureTable,
  level: Level,
  regions: readonly Region[],
  probabilities: Probabilities,
): void {
  Maps.use(level.grid.size, (maps) => {
    addContext(table, maps, level, regions, probabilities)
    addRanks(table, maps, level, probabilities[0])
    const [fade, map] = [rayFade(maps), maps.take()]
    regions.forEach(({ name }, r) => {
      addEnclosure(table, maps, `region ${name}`, maps.load(probabilities[r], map), fade)
    })
  })
}

/** The features of some voxels in a box of a head at 1 mm. */
export function describeFine(
  level: Level,
  regions: readonly Region[],
  probabilities: Probabilities,
  points: Int32Array,
): FeatureTable {
  const table = new FeatureTable(points)
  Maps.use(level.grid.size, (maps) => {
    addDepth(table, maps, level)
    for (const scan of level.scans) addDetail(table, maps, scan)
    addContext(table, maps, level, regions, probabilities)
  })
  return table
}
