import { boundingBox } from '../image/box'
import { dilate, erode } from '../image/morphology'
import type { Mask } from '../image/volume'
import type { Anatomy } from '../regions/definition'
import { deriveRegions } from '../regions/derive'
import { labelMask } from '../regions/sets'
import type { RegionSettings } from '../regions/settings'

/**
 * What one sample is measured on: an exam, or one label of the exam that is treated as the tumour.
 */
export interface Subject {
  readonly anatomy: Anatomy
  /** Regions of the study on the exam's grid, each derived when it is first asked for. */
  readonly regions: (names: readonly string[]) => Mask[]
  /** The same regions, derived afresh on a part of the exam such as a slice. */
  readonly regionsOf: (part: Anatomy, names: readonly string[]) => Mask[]
  /** The regions that were empty wherever they have been derived so far. */
  readonly absent: () => string[]
  readonly tumour: () => Mask
  readonly note: (message: string) => void
}

export interface Focus {
  /** The label that is treated as the tumour. Null means all labels. */
  readonly label: number | null
  /** Widens, or if negative narrows, every region: a perturbed mask for the robustness filter. */
  readonly marginMm: number
}

function withMargin(mask: Mask, marginMm: number): Mask {
  if (marginMm === 0) return mask
  const flatAxis = mask.grid.size.indexOf(1)
  const change = marginMm > 0 ? dilate : erode
  // Less than a voxel would change nothing, and every feature would seem robust.
  const finestMm = Math.min(...mask.grid.spacingMm.filter((_, axis) => axis !== flatAxis))
  return change(mask, Math.max(Math.abs(marginMm), finestMm), flatAxis < 0 ? undefined : flatAxis)
}

export function subjectOf(
  anatomy: Anatomy,
  definitions: RegionSettings,
  { label, marginMm }: Focus,
  note: (message: string) => void,
): Subject {
  const focused = definitions.map((definition) =>
    label !== null && definition.use === 'labels' && !definition.labels
      ? { ...definition, labels: [label] }
      : definition,
  )
  const present = new Map<string, boolean>()
  const derive = (part: Anatomy, names: readonly string[], known: Map<string, Mask>): Mask[] => {
    const wanted = focused.map((definition) => ({
      ...definition,
      extract: names.includes(definition.name) && !known.has(definition.name),
    }))
    const { masks, notes } = deriveRegions(wanted, part)
    notes.forEach(note)
    for (const [name, mask] of masks) {
      known.set(name, withMargin(mask, marginMm))
      if (!present.get(name)) present.set(name, boundingBox(mask) !== null)
    }
    return names.map((name) => {
      const mask = known.get(name)
      if (!mask) throw new Error(`The region "${name}" is not defined`)
      return mask
    })
  }
  const { segmentation } = anatomy
  const whole = new Map<string, Mask>()
  let tumour: Mask | undefined
  return {
    anatomy,
    regions: (names) => derive(anatomy, names, whole),
    regionsOf: (part, names) => derive(part, names, new Map()),
    absent: () => [...present.keys()].filter((name) => !present.get(name)),
    tumour: () =>
      (tumour ??= labelMask(
        segmentation,
        segmentation.labels.filter(({ value }) => label === null || value === label),
      )),
    note,
  }
}
