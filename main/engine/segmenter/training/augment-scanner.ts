import { worldToIndex } from '../../image/geometry'
import { Random } from '../../statistics/random'
import type { Level, LevelScan } from '../head'
import { Maps } from '../maps'
import type { SegmenterLabel } from '../segmenter'

export interface Labelled {
  readonly level: Level
  readonly classes: Uint8Array
}

const noiseSource = new Random('noise')
const noise = Float32Array.from({ length: 2 ** 14 }, () => noiseSource.normal())

/** A wave across the head, as a factor for each index along each axis. */
function waves({ grid, centreMm }: Level, random: Random): Float32Array[] {
  const centre = worldToIndex(grid, centreMm)
  return grid.size.map((length, axis) => {
    const [amplitude, phase] = [0.15 * random.normal(), 2 * Math.PI * random.uniform()]
    const radiansPerVoxel = (grid.spacingMm[axis] * (1 + random.uniform())) / 50
    return Float32Array.from(
      { length },
      (_, n) => amplitude * Math.sin(phase + radiansPerVoxel * (n - centre[axis])),
    )
  })
}

function rescanOne(
  maps: Maps,
  level: Level,
  scan: LevelScan,
  lesion: Float32Array,
  random: Random,
): LevelScan {
  const { grid } = level
  const [width, height, depth] = grid.size
  const [mm] = grid.spacingMm
  const factor = (deviation: number): number => Math.exp(deviation * random.normal())
  const gain = factor(0.15)
  const [bright, dark, inLesion] = [
    gain * factor(0.12),
    gain * factor(0.15),
    factor(0.33) * 0.85 - 1,
  ]
  const [darkInLesion, shiftInLesion] = [factor(0.3) - 1, 0.2 * random.normal()]
  const offset = 0.12 * random.normal()
  const grain = (Math.max(0, random.normal()) * 0.35) / mm ** 1.5
  const [alongX, alongY, alongZ] = waves(level, random)
  // A scan that misses the top or the bottom of the head, or its front or back.
  const cut = random.uniform() < 0.1 && level.scans.length > 1
  const [cutAxis, cutSide] = [1 + random.integer(2), random.uniform() < 0.5 ? -1 : 1]
  const cutAt =
    worldToIndex(grid, level.centreMm)[cutAxis] + (cutSide * (20 + 25 * random.uniform())) / mm
  const thickAxis = random.uniform() < 0.3 ? Math.min(2, random.integer(5)) : null

  let source = scan.values
  if (thickAxis !== null) {
    source = maps.sweep('blur', maps.load(source), thickAxis, 1)
    if (mm === 1) source = maps.sweep('blur', source, thickAxis, 2)
  }
  const values = new Float32Array(source.length)
  const covered = scan.covered.slice()
  for (let z = 0, at = 0; z < depth; z++) {
    for (let y = 0; y < height; y++) {
      if (cut && cutSide * ((cutAxis === 1 ? y : z) - cutAt) > 0) covered.fill(0, at, at + width)
      const first = random.integer(noise.length - width)
      const shift = offset + alongY[y] + alongZ[z]
      for (let x = 0; x < width; x++, at++) {
        if (covered[at] === 0) continue
        const value = source[at]
        const above = 0.5 * (value + Math.abs(value))
        const scaled =
          above * bright * (1 + inLesion * lesion[at]) +
          (value - above) * dark * (1 + darkInLesion * lesion[at])
        values[at] =
          scaled + shift + shiftInLesion * lesion[at] + alongX[x] + grain * noise[first + x]
      }
    }
  }
  return { sequence: scan.sequence, values, covered }
}

/**
 * Simulates the same head on another scanner, with other contrast in the tissue and in the lesion,
 * a bias field, noise, thick slices or a short field of view. The same `random` gives the same
 * change at 1 mm and at 2 mm.
 */
export function rescan({ level, classes }: Labelled, random: Random): Labelled {
  const scans = Maps.use(level.grid.size, (maps) => {
    const lesion = maps.take()
    for (let at = 0; at < classes.length; at++) lesion[at] = classes[at] ? 1 : 0
    // The change fades out gradually beyond the lesion, so that it does not reveal the true
    // outline.
    const steps = level.grid.spacingMm[0] === 1 ? [1, 2, 4] : [1, 2]
    maps.filter('blur', maps.filter('dilate', lesion, steps.slice(0, -1), lesion), steps, lesion)
    return level.scans.map((scan, n) =>
      maps.scope(() => rescanOne(maps, level, scan, lesion, random.fork(n))),
    )
  })
  return { level: { ...level, scans }, classes }
}

/**
 * A glioma as it would be if it did not enhance. Cohorts hold few of these,
 * and without them the segmenter finds some enhancement in every tumour.
 */
export function withoutEnhancement(head: Labelled, labels: readonly SegmenterLabel[]): Labelled {
  const [enhancing, necrosis] = ['enhancing', 'necrosis'].map(
    (name) => 1 + labels.findIndex((label) => label.name === name),
  )
  const { level, classes } = head
  const contrast = level.scans.find(({ sequence }) => sequence === 't1ce')
  if (!enhancing || !necrosis || !contrast) return head
  const values = Maps.use(level.grid.size, (maps) => {
    const near = maps.load(classes.map((index) => Number(index === enhancing)))
    const steps = level.grid.spacingMm[0] === 1 ? [1, 2] : [1]
    maps.filter('blur', maps.filter('dilate', near, steps, near), steps, near)
    return contrast.values.map((value, at) => value - 0.93 * near[at] * Math.max(0, value + 0.9))
  })
  return {
    level: {
      ...level,
      scans: level.scans.map((scan) => (scan === contrast ? { ...scan, values } : scan)),
    },
    classes: classes.map((index) => (index === enhancing ? necrosis : index)),
  }
}
