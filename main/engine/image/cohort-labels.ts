import { forEachLabelled, isUnnamed, type LabelNaming, labelSchemes, unnamedLabel } from './labels'
import type { Label, Segmentation } from './volume'

export type CohortLabel = Omit<Label, 'layer'>

/** One entry of a cohort's list of labels. */
export interface ListedLabel extends CohortLabel {
  /** True if the user named this value. Otherwise the name came from a mask. */
  readonly declared?: boolean
}

export const sameName = (a: Pick<Label, 'name'>, b: Pick<Label, 'name'>): boolean =>
  a.name.toLowerCase() === b.name.toLowerCase()

/**
 * Finds the list entry for a mask's label. Names are matched first, because files such as RTSTRUCT
 * number their regions in any order. Values are matched only if the label or the entry has no name.
 */
export function entryOf(list: readonly CohortLabel[], label: CohortLabel): CohortLabel | undefined {
  const atValue = list.find(({ value }) => value === label.value)
  if (atValue && (isUnnamed(label) || sameName(atValue, label))) return atValue
  if (isUnnamed(label)) return undefined
  return (
    list.find((entry) => sameName(entry, label)) ??
    (atValue && isUnnamed(atValue) ? atValue : undefined)
  )
}

/**
 * The value for a new label: its BraTS value if that is free, otherwise the next after the highest.
 * Gaps are avoided, because a value such as 3 has a meaning in other BraTS versions. They are used
 * only after 255.
 */
export function freeValue(list: readonly CohortLabel[], name: string): number {
  const taken = new Set(list.map(({ value }) => value))
  const usual = labelSchemes.brats.labels.find((label) => sameName(label, { name }))
  if (usual && !taken.has(usual.value)) return usual.value
  let value = Math.max(0, ...taken) % 255
  do value++
  while (taken.has(value))
  return value
}

/**
 * A label with the name and colour of its list entry. If the entry has no name, the label keeps its
 * name.
 */
export function withEntryName<L extends CohortLabel>(label: L, entry: CohortLabel): L {
  const name = isUnnamed(entry) ? label.name : entry.name
  const colour = entry.colour ?? label.colour
  return { ...label, name, ...(colour && { colour }) }
}

/**
 * Call this before adopting a file's labels. If an earlier file named value 1 "oedema" and this
 * file has an unnamed value 1, the two may differ, so the entry loses its name. Names that the user
 * declared are kept.
 */
export function clearInferredNames(
  list: readonly ListedLabel[],
  labels: readonly CohortLabel[],
): ListedLabel[] {
  return list.map((entry) =>
    entry.declared ||
    isUnnamed(entry) ||
    !labels.some((label) => label.value === entry.value && isUnnamed(label))
      ? entry
      : { value: entry.value, name: unnamedLabel(entry.value) },
  )
}

/**
 * Applies the user's names to a list, unless they conflict with an entry in `kept`. An entry whose
 * name came from a mask is dropped if the user gives that name to another value.
 */
export function namedList(
  list: readonly ListedLabel[],
  naming: LabelNaming,
  kept: readonly CohortLabel[] = [],
): ListedLabel[] {
  const asked: readonly CohortLabel[] =
    typeof naming === 'string'
      ? labelSchemes[naming].labels
      : Object.entries(naming).map(([value, name]) => ({ value: Number(value), name }))
  const declared = asked
    .filter((label) =>
      kept.every((entry) => (entry.value === label.value) === sameName(entry, label)),
    )
    .map((label) => ({
      ...list.find(({ value }) => value === label.value),
      ...label,
      declared: true,
    }))
  const others = list.filter((entry) =>
    declared.every(
      (label) => label.value !== entry.value && (entry.declared ?? !sameName(label, entry)),
    ),
  )
  return [...declared, ...others].sort((a, b) => a.value - b.value)
}

/**
 * Gives a segmenter's labels the cohort's names if the cohort has entries for the same values, such
 * as NCR, ED and ET for 1, 2 and 4. Otherwise the labels keep their names.
 */
export function namedByValue<L extends CohortLabel>(
  labels: readonly L[],
  list: readonly CohortLabel[],
): L[] {
  const entries = labels.flatMap((label) => list.find(({ value }) => value === label.value) ?? [])
  const isElsewhere = (label: L): boolean =>
    list.some((entry) => sameName(entry, label) && entry.value !== label.value)
  const fits = labels.length > 1 && entries.length === labels.length && !labels.some(isElsewhere)
  return labels.map((label, n) => (fits ? withEntryName(label, entries[n]) : label))
}

export interface Adoption<L> {
  /** The cohort's list, with the new labels added. */
  readonly list: ListedLabel[]
  /** The mask's labels, with their original values and the list's names and colours. */
  readonly labels: L[]
  /** The list's value for each label. */
  readonly values: number[]
}

/** Fits a mask's labels to a cohort's list. A new label keeps its value where that is free. */
export function adoptLabels<L extends CohortLabel>(
  known: readonly ListedLabel[],
  labels: readonly L[],
): Adoption<L> {
  const entries = labels.map((label) => entryOf(known, label))
  const list = [...known]
  labels.forEach(({ value, name, colour }, n) => {
    if (entries[n]) return
    const isFree = !list.some((other) => other.value === value)
    const taken = isFree ? value : freeValue([...list, ...labels], name)
    const added = {
      value: taken,
      name: isUnnamed({ value, name }) ? unnamedLabel(taken) : name,
      ...(colour && { colour }),
    }
    entries[n] = added
    list.push(added)
  })
  const found = entries as CohortLabel[]
  return {
    list: list.sort((a, b) => a.value - b.value),
    labels: labels.map((label, n) => withEntryName(label, found[n])),
    values: found.map(({ value }) => value),
  }
}

/**
 * Renumbers a mask's voxels to the cohort's label values. Layers that need no change are not
 * copied.
 */
export function withCohortValues(
  { grid, layers, labels: own }: Segmentation,
  list: readonly CohortLabel[],
): Segmentation {
  const { labels, values } = adoptLabels(list, own)
  const renumbered = layers.map((layer, index) => {
    const held = own.flatMap((label, n) => (label.layer === index ? [n] : []))
    if (held.every((n) => own[n].value === values[n])) return layer
    const changes = new Map(held.map((n) => [own[n].value, values[n]]))
    const changed = new (Math.max(...values) > 255 ? Uint16Array : Uint8Array)(layer.length)
    forEachLabelled(layer, (at, value) => (changed[at] = changes.get(value) ?? 0))
    return changed
  })
  const placed = labels.map((label, n) => ({ ...label, value: values[n] }))
  const isFirst = ({ value, layer }: Label, n: number): boolean =>
    placed.findIndex((other) => other.value === value && other.layer === layer) === n
  return { grid, layers: renumbered, labels: placed.filter(isFirst) }
}
