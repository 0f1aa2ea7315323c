import type { Level } from '../head'
import { Maps } from '../maps'
import type { Region } from '../segmenter'
import { addDepth, addPosition, mirrorPoints } from './anatomy'
import { addAppearance } from './appearance'
import { addContext, addLesions, type Probabilities } from './context'
import { rayFade } from './enclosure'
import { Sheet } from './sheet'

/** The features of some voxels that depend on the scans alone, in a whole head at 2 mm. */
export function describeScans(level: Level, points: Int32Array): Sheet {
  const sheet = new Sheet(points)
  addPosition(sheet, level)
  Maps.use(level.grid.size, (maps) => {
    const [fade, mirrored] = [rayFade(maps), mirrorPoints(level, points)]
    addDepth(sheet, maps, level)
    for (const scan of level.scans) addAppearance(sheet, maps, scan, fade, mirrored)
  })
  return sheet
}

/** Adds, or replaces, the features that depend on the stage before. */
export function describeBelief(
  sheet: Sheet,
  level: Level,
  regions: readonly Region[],
  probabilities: Probabilities,
): void {
  Maps.use(level.grid.size, (maps) => {
    addContext(sheet, maps, level, regions, probabilities, rayFade(maps))
    addLesions(sheet, maps, level, regions, probabilities)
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
    const fade = rayFade(maps)
    addDepth(sheet, maps, level)
    for (const scan of level.scans) addAppearance(sheet, maps, scan, fade, null)
    addContext(sheet, maps, level, regions, probabilities, fade)
  })
  return sheet
}
