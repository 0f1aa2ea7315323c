import type { StoredSegmentation } from '../../contract/cohort'
import { nameTheLabels } from '../../rules/labels'
import { message, someOf } from '../../contract/messages'
import type { Recipe } from '../../contract/study'
import { namedByValue, namedList } from '../../engine/image/cohort-labels'
import { isUnnamed, labelSchemes, nameLabels, schemesFitting } from '../../engine/image/labels'
import type { Label } from '../../engine/image/volume'
import { InputError } from '../../engine/input-error'
import { readsScans } from '../../engine/study/protocol'
import { type Findings, inNaturalOrder, sameText } from './findings'

/**
 * A mask's non-empty labels. The study's naming applies only if the cohort has named none of them.
 */
export function labelsOf({ summary }: StoredSegmentation, { labels: naming }: Recipe): Label[] {
  const inStudyWords =
    naming && summary.segmenter !== undefined
      ? namedByValue(summary.labels, namedList([], naming))
      : summary.labels
  const labels = inStudyWords
    .filter(({ voxelCount }) => voxelCount > 0)
    .map(({ value, name, layer }) => ({ value, name, layer }))
  if (!naming || !labels.every(isUnnamed)) return labels
  return nameLabels(labels, naming).map(({ value, name, layer }) => ({ value, name, layer }))
}

/** Whether a mask is a binary outline: one unnamed label, with the value 1 or 255. */
function isBinary(labels: readonly Label[]): boolean {
  return labels.length === 1 && isUnnamed(labels[0]) && [1, 255].includes(labels[0].value)
}

const nameTheOneLabel = {
  action: 'If that label is the enhancing tumour, say so',
  setting: 'labels',
  example: '1=enhancing',
}

/**
 * If a study measures only masks and all the unnamed masks are binary, drop its label scheme.
 * Otherwise the whole tumour would be read as BraTS necrosis.
 */
export function resolveLabelScheme(
  recipe: Recipe,
  segmentations: readonly StoredSegmentation[],
  { notes }: Findings,
): Recipe {
  if (readsScans(recipe) || typeof recipe.labels !== 'string') return recipe
  const bare = { ...recipe, labels: undefined }
  const unnamed = segmentations
    .map((segmentation) => labelsOf(segmentation, bare))
    .filter((labels) => labels.length > 0 && labels.every(isUnnamed))
  const binary = unnamed.filter(isBinary)
  if (binary.length === 0) return recipe
  if (binary.length === unnamed.length) return bare
  notes.push(
    `Masks with only one label, among others that have more: ${binary.length}. They count as all necrosis. If they outline the whole tumour, only its columns are right for them.`,
  )
  return recipe
}

/** Reports a label value that means different tissues in different masks. */
function ambiguityOf(id: string | number, labels: readonly Label[]): string | null {
  const named = labels.filter((label) => !isUnnamed(label))
  const names = new Set(
    named.filter(({ value }) => sameText(value, id)).map(({ name }) => name.toLowerCase()),
  )
  const isElsewhere = ({ name, value }: Label): boolean =>
    names.has(name.toLowerCase()) && !sameText(value, id)
  return names.size > 1 || named.some(isElsewhere)
    ? `The value ${id} does not stand for the same label in every mask (${someOf(names)}). Choose the label by its name.`
    : null
}

/**
 * Whether automatic masks and the other masks are labelled so differently that a choice of labels
 * may select different tissues.
 */
function isLabelledInTwoWays(
  segmentations: readonly StoredSegmentation[],
  recipe: Recipe,
): boolean {
  const labelsBy = (isAutomatic: boolean): Label[] =>
    segmentations
      .filter(({ summary }) => (summary.segmenter !== undefined) === isAutomatic)
      .flatMap((mask) => labelsOf(mask, recipe))
  const [automatic, others] = [labelsBy(true), labelsBy(false)]
  if (automatic.length === 0 || others.length === 0) return false
  // A name matches nothing in a mask with unnamed labels, and a value alone could mean any tissue.
  if (others.some(isUnnamed)) return !automatic.every(isUnnamed)
  return !others.some((label) => automatic.some(({ name }) => sameText(name, label.name)))
}

/**
 * Whether the absent labels are simply empty. In a study of masks alone, a label from BraTS or the
 * study's naming may be absent from every exam.
 */
function isPartOfScheme(
  recipe: Recipe,
  present: readonly Label[],
  absent: readonly (string | number)[],
): boolean {
  if (readsScans(recipe)) return false
  const known = [
    ...labelSchemes.brats.labels.map(({ name }) => name),
    ...(typeof recipe.labels === 'object' ? Object.values(recipe.labels) : []),
  ]
  return [...present.map(({ name }) => name), ...absent].every((id) =>
    known.some((name) => sameText(name, id)),
  )
}

/**
 * Returns the names of the cohort's labels, and reports a problem for each needed label that no
 * mask has.
 */
export function checkLabels(
  recipe: Recipe,
  sampled: readonly string[],
  segmentations: readonly StoredSegmentation[],
  { problems, notes }: Findings,
): string[] {
  let labels: Label[]
  try {
    labels = segmentations.flatMap((segmentation) => labelsOf(segmentation, recipe))
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    problems.push(message(error.message, nameTheLabels))
    return []
  }
  const described = someOf(inNaturalOrder(labels.map(({ value, name }) => `${value} (${name})`)))
  if (recipe.labels && segmentations.some(({ summary }) => summary.labels.every(isUnnamed))) {
    notes.push(`The labels are read as ${described}, as the study's labels setting says.`)
  }
  const asked = recipe.regions.flatMap((region) =>
    region.use === 'labels' ? ((region.labels as (string | number)[] | undefined) ?? []) : [],
  )
  const absent = [...new Set([...asked, ...sampled])].filter(
    (id) => !labels.some(({ name, value }) => sameText(name, id) || sameText(value, id)),
  )
  const isUndivided = labels.length > 0 && labels.every((label) => isBinary([label]))
  if (absent.length > 0 && isUndivided && !readsScans(recipe) && sampled.length === 0) {
    notes.push(
      message(
        `The masks have one label, which is taken as the whole tumour. The columns that need ${someOf(absent.map(String))} are left empty.`,
        nameTheOneLabel,
      ),
    )
  } else if (absent.length > 0 && isPartOfScheme(recipe, labels, absent)) {
    notes.push(
      `No segmentation has the label ${someOf(absent.map(String))}, so its volume is 0 in every exam.`,
    )
  } else if (absent.length > 0 && segmentations.length > 0) {
    const scheme = schemesFitting(labels.map(({ value }) => value)).at(0)
    const action = scheme && `Name them as in ${labelSchemes[scheme].title}`
    problems.push(
      message(
        `No segmentation has the label ${someOf(absent.map(String))}. The cohort has: ${described}.`,
        ...(action && labels.every(isUnnamed)
          ? [{ action, setting: 'labels', value: scheme }]
          : []),
        nameTheLabels,
      ),
    )
  }
  const ids = [...new Set([...asked, ...sampled])]
  for (const problem of ids.flatMap((id) => ambiguityOf(id, labels) ?? [])) problems.push(problem)
  if (ids.length > 0 && isLabelledInTwoWays(segmentations, recipe)) {
    problems.push(
      message(
        `The study chooses labels, and the automatic masks are not labelled as the others are. The cohort has: ${described}.`,
        {
          action: "Give the others the segmenter's names",
          setting: 'labels',
          example: '1=NAME,2=NAME',
        },
      ),
    )
  }
  const byValue = labels.toSorted((a, b) => a.value - b.value)
  return [...new Set(byValue.map(({ name }) => name))]
}
