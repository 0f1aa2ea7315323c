import { centreOfMassMm } from '../../brain/centre'
import { leftOfMm } from '../../brain/midline'
import { indexOf } from '../../editing/slices'
import { boundingBox } from '../../image/box'
import { indexToWorld, worldToIndex } from '../../image/geometry'
import { type Vec3, vec3 } from '../../image/volume'
import type { Random } from '../../statistics/random'
import { pointsWhere } from '../cascade'
import { mirrorPoints } from '../features/anatomy'
import { Maps } from '../maps'
import type { Labelled } from './augment-scanner'

function copyOf({ level, classes }: Labelled): Labelled {
  const scans = level.scans.map((scan) => ({
    ...scan,
    values: scan.values.slice(),
    covered: scan.covered.slice(),
  }))
  return { level: { ...level, scans, brain: level.brain.slice() }, classes: classes.slice() }
}

/** The head with its affected half replaced by the mirror image of the other. */
export function withoutLesion(source: Labelled): Labelled {
  const { level, classes } = source
  const { grid, midline } = level
  const lesionMm = centreOfMassMm({ grid, voxels: classes })
  if (!lesionMm) return source
  const side = Math.sign(leftOfMm(midline, lesionMm))
  const leftOf = (index: Vec3): number => side * leftOfMm(midline, indexToWorld(grid, index))
  const origin = leftOf([0, 0, 0])
  const [perX, perY, perZ] = vec3((axis) => leftOf(vec3((n) => Number(n === axis))) - origin)
  const [width, height] = grid.size
  const half = pointsWhere(level, (at) => {
    const row = (at / width) | 0
    return origin + perX * (at % width) + perY * (row % height) + perZ * ((row / height) | 0) > 0
  })
  const mirrored = mirrorPoints(level, half)
  const healed = copyOf(source)
  const mirror = (to: Float32Array | Uint8Array, from: ArrayLike<number>): void => {
    for (let n = 0; n < half.length; n++) to[half[n]] = from[mirrored[n]]
  }
  mirror(healed.classes, classes)
  mirror(healed.level.brain, level.brain)
  level.scans.forEach(({ values, covered }, n) => {
    mirror(healed.level.scans[n].values, values)
    mirror(healed.level.scans[n].covered, covered)
  })
  return healed
}

/**
 * The host with a donor's lesion added at a new place, resized and turned (as in CarveMix: Zhang et
 * al., MICCAI 2021). It teaches small and separate lesions, and sites that the cohort lacks.
 */
export function transplant(host: Labelled, donor: Labelled, random: Random): Labelled {
  const lesion = { grid: donor.level.grid, voxels: donor.classes }
  const [box, centreMm] = [boundingBox(lesion), centreOfMassMm(lesion)]
  if (!box || !centreMm) return host
  const from = worldToIndex(lesion.grid, centreMm)
  const [width, height] = host.level.grid.size
  const sites = pointsWhere(host.level, (at) => host.level.brain[at + 5 * width * height] > 0, 3)
  if (sites.length === 0) return host
  const site = sites[random.integer(sites.length)]
  const to = indexOf(host.level.grid, site)
  const scale = 0.5 + 0.75 * random.uniform()
  const axes = random.shuffle([0, 1, 2])
  const result = copyOf(host)
  const { size } = lesion.grid
  Maps.use(size, (maps) => {
    const blend = maps.load(donor.classes.map((index) => Math.min(index, 1)))
    maps.filter('blur', maps.filter('dilate', blend, [1, 1], blend), [1], blend)
    const reach = (scale * Math.max(...box.size)) / 1.5 + 3
    const sourceOf = (at: number): number | null => {
      const index = indexOf(host.level.grid, at)
      let source = 0
      for (let axis = 2; axis >= 0; axis--) {
        const place = Math.round(from[axis] + (index[axes[axis]] - to[axes[axis]]) / scale)
        if (place < 0 || place >= size[axis]) return null
        source = source * size[axis] + place
      }
      return source
    }
    for (const at of pointsWhere(host.level, (at) => Math.abs((at % width) - to[0]) <= reach)) {
      const source = sourceOf(at)
      if (source === null || blend[source] === 0) continue
      if (host.classes[at] || !donor.level.brain[source]) continue
      result.classes[at] = donor.classes[source]
      result.level.scans.forEach(({ values }, n) => {
        values[at] += blend[source] * (donor.level.scans[n].values[source] - values[at])
      })
    }
  })
  return result
}

/** The head with a bright patch on its surface, such as the fat or dura that skull stripping leaves. */
export function addRemnant(head: Labelled, random: Random): Labelled {
  const { level, classes } = head
  const result = copyOf(head)
  Maps.use(level.grid.size, (maps) => {
    const inner = maps.filter('blur', maps.load(level.brain), [1, 2])
    const limit = 0.7 + 0.2 * random.uniform()
    const surface = pointsWhere(level, (at) => inner[at] < limit && classes[at] === 0)
    const [x, y, z] = indexOf(level.grid, surface[random.integer(surface.length)])
    const radius = 5 + 12 * random.uniform()
    const gains = level.scans.map(() => Math.max(0, 6 * random.uniform() - 0.5))
    for (const at of surface) {
      const place = indexOf(level.grid, at)
      const away = ((place[0] - x) ** 2 + (place[1] - y) ** 2 + (place[2] - z) ** 2) / radius ** 2
      if (away >= 1) continue
      const share = Math.min(1, 2 * (1 - away)) * Math.min(1, 10 * (limit - inner[at]))
      result.level.scans.forEach(({ values, covered }, n) => {
        values[at] += covered[at] * share * (gains[n] * (0.7 + 0.6 * random.uniform()) - values[at])
      })
    }
  })
  return result
}
