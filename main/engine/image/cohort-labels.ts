import { forEachLabelled, isUnnamed, type LabelNaming, labelSchemes, unnamedLabel } from './labels'
import type { Label, Segmentation } from './volume'

export type CohortLabel = Omit<Label, 'layer'>

/** One entry of a cohort's list of labels. */
export interface ListedLabel extends CohortLabel {
  /** The user said what this value means. Any other name was taken from a mask. */
  readonly declared?: boolean
}

export const sameName = (a: Pick<Label, 'name'>, b: Pick<Label, 'name'>): boolean =>
  a.name.toLowerCase() === b.name.toLowerCase()

/**
 * The entry that a mask's label stands for. A name outranks a value, since files such as RTSTRUCT
 * number their regions in any order. The value decides only where one of the two has no name.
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
 * The value for a new label: the one that BraTS gives its name, or else the one after the highest,
 * since a gap such as BraTS's 3 has a meaning elsewhere. Gaps are used once a byte is full.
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

/** A mask's label under its entry's name and colour. An entry with no name leaves the mask's own. */
export function shownAs<L extends CohortLabel>(label: L, entry: CohortLabel): L {
  const name = isUnnamed(entry) ? label.name : entry.name
  const colour = entry.colour ?? label.colour
  return { ...label, name, ...(colour && { colour }) }
}

/**
 * The list as it must be before a file's labels are adopted. That one file calls its value 1
 * "oedema" says nothing of the value 1 in a file with no names, so that entry loses its name.
 */
export function withoutGuesses(
  list: readonly ListedLabel[],
  labels: readonly CohortLabel[],
): ListedLabel[] {
  return list.map((entry) =>
    entry.declared ||
    isUnnamed(entry) ||
    !labels.some((own) => own.value === entry.value && isUnnamed(own))
      ? entry
      : { value: entry.value, name: unnamedLabel(entry.value) },
  )
}

/**
 * A list with the user's names declared in it, but for those entries that are `kept`. An entry that
 * only a mask had named is merged into the one that is now declared under its name.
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
 * A segmenter's labels under a cohort's names, where the cohort has named the very same set of
 * values in its own words, as NCR, ED and ET for 1, 2 and 4. Otherwise they keep their names.
 */
export function namedByValue<L extends CohortLabel>(
  labels: readonly L[],
  list: readonly CohortLabel[],
): L[] {
  const entries = labels.flatMap((label) => list.find(({ value }) => value === label.value) ?? [])
  const isElsewhere = (label: L): boolean =>
    list.some((entry) => sameName(entry, label) && entry.value !== label.value)
  const fits = labels.length > 1 && entries.length === labels.length && !labels.some(isElsewhere)
  return labels.map((label, n) => (fits ? shownAs(label, entries[n]) : label))
}

export interface Adoption<L> {
  /** With an entry for each label that it lacked. */
  readonly list: ListedLabel[]
  /** The mask's labels, with their own values, and the list's names and colours. */
  readonly labels: L[]
  /** The list's value for each of them. */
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
    labels: labels.map((label, n) => shownAs(label, found[n])),
    values: found.map(({ value }) => value),
  }
}

/** A mask with the cohort's values in its voxels. Layers that need no change are not copied. */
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
