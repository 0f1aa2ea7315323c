import type { Level } from '../head'
import { Maps } from '../maps'
import type { Region } from '../segmenter'
import { addDepth, addPosition, mirrorPoints } from './anatomy'
import { addDetail, addSurroundings } from './appearance'
import { addContext, addRanks, type Probabilities } from './context'
import { addEnclosure, rayFade } from './enclosure'
import { Sheet } from './sheet'

/** The features of some voxels that depend on the scans alone, in a whole head at 2 mm. */
export function describeScans(level: Level, points: Int32Array): Sheet {
  const sheet = new Sheet(points)
  addPosition(sheet, level)
  Maps.use(level.grid.size, (maps) => {
    const [fade, mirrored] = [rayFade(maps), mirrorPoints(level, points)]
    addDepth(sheet, maps, level)
    for (const scan of level.scans) {
      addDetail(sheet, maps, scan)
      addSurroundings(sheet, maps, scan, fade, mirrored)
    }
  })
  return sheet
}

/** Adds the features that depend on what the stage before believed. */
export function describeBelief(
  sheet: Sheet,
  level: Level,
  regions: readonly Region[],
  probabilities: Probabilities,
): void {
  Maps.use(level.grid.size, (maps) => {
    addContext(sheet, maps, level, regions, probabilities)
    addRanks(sheet, maps, level, probabilities[0])
    const [fade, map] = [rayFade(maps), maps.take()]
    regions.forEach(({ name }, r) => {
      addEnclosure(sheet, maps, `region ${name}`, maps.load(probabilities[r], map), fade)
    })
  })
}

/** The features of some voxels in a box of a head at 1 mm. */
export function describeFine(
  level: Level,
  regions: readonly Region[],
  probabilities: Probabilities,
  points: Int32Array,
): Sheet {
  const sheet = new Sheet(points)
  Maps.use(level.grid.size, (maps) => {
    addDepth(sheet, maps, level)
    for (const scan of level.scans) addDetail(sheet, maps, scan)
    addContext(sheet, maps, level, regions, probabilities)
  })
  return sheet
}
