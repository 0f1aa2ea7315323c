import { dilate, erode } from '../image/morphology'
import type { Mask } from '../image/volume'
import type { Anatomy } from '../regions/definition'
import { deriveRegions } from '../regions/derive'
import { labelMask } from '../regions/sets'
import type { RegionSettings } from '../regions/settings'

/** What one sample is measured on: an exam's anatomy, or one of its labels standing as the tumour. */
export interface Subject {
  readonly anatomy: Anatomy
  /** The study's regions on the exam's grid. */
  readonly regions: () => ReadonlyMap<string, Mask>
  /** The same regions, derived afresh on a part of the exam such as a slice. */
  readonly regionsOf: (part: Anatomy) => ReadonlyMap<string, Mask>
  readonly tumour: () => Mask
  readonly note: (message: string) => void
}

export interface Focus {
  /** The label that stands for the whole tumour; null where all do. */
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
  const regionsOf = (part: Anatomy): ReadonlyMap<string, Mask> => {
    const { masks, notes } = deriveRegions(focused, part)
    notes.forEach(note)
    return new Map([...masks].map(([name, mask]) => [name, withMargin(mask, marginMm)]))
  }
  const { segmentation } = anatomy
  let regions: ReadonlyMap<string, Mask> | undefined
  return {
    anatomy,
    regions: () => (regions ??= regionsOf(anatomy)),
    regionsOf,
    tumour: () =>
      labelMask(
        segmentation,
        segmentation.labels.filter(({ value }) => label === null || value === label),
      ),
    note,
  }
}
