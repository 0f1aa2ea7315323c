import { boundingBox, crop, growBox } from '../image/box'
import { depthIn } from '../image/distance'
import type { Mask } from '../image/volume'
import { argMax } from '../statistics/descriptive'
import { entryOf } from '../table'
import type { Anatomy, Scene } from './definition'
import { withoutIslands } from './islands'
import { intersect } from './sets'
import type { RegionSettings } from './settings'
import { regionKinds } from './table'

export interface Regions {
  /** The regions to extract, in the order of their definitions. A region may be empty. */
  readonly masks: ReadonlyMap<string, Mask>
  readonly notes: readonly string[]
}

function greatestDepthMm(region: Mask): number {
  const box = boundingBox(region)
  if (!box) return 0
  const depths = depthIn(crop(region, growBox(box, [1, 1, 1], region.grid))).voxels
  return depths[argMax(depths)]
}

function required<Value>(value: Value | null | undefined, what: string): Value {
  if (!value) throw new Error(`These regions need the ${what}, which was not prepared`)
  return value
}

/** Derives each region when it is first asked for. */
export function sceneOf(
  definitions: RegionSettings,
  anatomy: Anatomy,
  note: (message: string) => void,
): Scene {
  const made = new Map<string, Mask>()
  const scene: Scene = {
    grid: anatomy.segmentation.grid,
    anatomy,
    brain: () => required(anatomy.brain, 'brain mask'),
    midline: () => required(anatomy.midline, 'midline'),
    scan: (sequence) => required(anatomy.scanOf?.(sequence), `${sequence} scan`),
    greatestDepthMm: (name) => greatestDepthMm(scene.region(name)),
    note,
    region: (name) => {
      const known = made.get(name)
      if (known) return known
      const definition = required(
        definitions.find((candidate) => candidate.name === name),
        `region "${name}"`,
      )
      const whole = entryOf(regionKinds, definition.use).compute(scene, definition)
      const kept = definition.within ? intersect(whole, scene.region(definition.within)) : whole
      const mask = withoutIslands(kept, definition)
      made.set(name, mask)
      return mask
    },
  }
  return scene
}

/** Masks for named regions. On a grid of one slice, every distance is measured within the slice. */
export function deriveRegions(definitions: RegionSettings, anatomy: Anatomy): Regions {
  const notes = new Set<string>()
  const scene = sceneOf(definitions, anatomy, (message) => notes.add(message))
  const extracted = definitions.filter(({ extract }) => extract)
  const masks = new Map(extracted.map(({ name }) => [name, scene.region(name)]))
  return { masks, notes: [...notes] }
}
