import type { StoredSegmentation } from '../../contract/cohort'
import { nameTheLabels, nameTheOutline } from '../../rules/labels'
import { message, someOf } from '../../contract/messages'
import type { Recipe } from '../../contract/study'
import { namedByValue, namedList } from '../../engine/image/cohort-labels'
import {
  isOutline,
  isUnnamed,
  labelSchemes,
  nameLabels,
  schemesFitting,
} from '../../engine/image/labels'
import type { Label } from '../../engine/image/volume'
import { InputError } from '../../engine/input-error'
import { regionsOfNamedLabels } from '../../engine/regions/settings'
import { readsScans } from '../../engine/study/protocol'
import { type Findings, inNaturalOrder, sameText } from './findings'

/**
 * A mask's non-empty labels. The study's naming applies only if the cohort has named none of them.
 * A label scheme does not name a binary outline, except for the models and runs of release 0.1.0.
 */
export function labelsOf({ summary }: StoredSegmentation, recipe: Recipe): Label[] {
  const { labels: naming, preprocessing } = recipe
  const inStudyWords =
    naming && summary.segmenter !== undefined
      ? namedByValue(summary.labels, namedList([], naming))
      : summary.labels
  const labels = inStudyWords
    .filter(({ voxelCount }) => voxelCount > 0)
    .map(({ value, name, layer }) => ({ value, name, layer }))
  if (!naming || !labels.every(isUnnamed)) return labels
  if (typeof naming === 'string' && isOutline(labels) && !preprocessing.compatibility) return labels
  return nameLabels(labels, naming).map(({ value, name, layer }) => ({ value, name, layer }))
}

/** Whether the study has regions that it chooses by name, and this mask's labels have no names. */
export function lacksNames(labels: readonly Label[], { regions, preprocessing }: Recipe): boolean {
  const isUndivided = labels.length > 0 && labels.every(isUnnamed)
  return isUndivided && !preprocessing.compatibility && regionsOfNamedLabels(regions).length > 0
}

const nameTheOneLabel = {
  action: 'If that label is the enhancing tumour, say so',
  setting: 'labels',
  example: '1=enhancing',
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
  sampled: readonly string[] | null,
  segmentations: readonly StoredSegmentation[],
  { problems, notes }: Findings,
): string[] {
  let masks: Label[][]
  try {
    masks = segmentations.map((segmentation) => labelsOf(segmentation, recipe))
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    problems.push(message(error.message, nameTheLabels))
    return []
  }
  const outlines = masks.filter(isOutline)
  const divided = masks.filter((mask) => !isOutline(mask)).flat()
  const isUndivided = outlines.length > 0 && divided.length === 0
  const isMixed = outlines.length > 0 && divided.length > 0 && !divided.some(isUnnamed)
  const labels = isMixed ? divided : masks.flat()
  const described = someOf(inNaturalOrder(labels.map(({ value, name }) => `${value} (${name})`)))
  const hasUnnamed = segmentations.some(({ summary }) => summary.labels.every(isUnnamed))
  if (recipe.labels && hasUnnamed && !isUndivided) {
    notes.push(`The labels are read as ${described}, as the study's labels setting says.`)
  }
  if (isMixed && (sampled || lacksNames(outlines[0], recipe))) {
    notes.push(
      message(
        `Masks with only one label, among others that have more: ${outlines.length}. They are taken as the whole tumour, and its parts are not measured in them.`,
        nameTheOutline,
      ),
    )
  }
  const asked = recipe.regions.flatMap((region) =>
    region.use === 'labels' ? ((region.labels as (string | number)[] | undefined) ?? []) : [],
  )
  const ids = [...new Set([...asked, ...(sampled ?? [])])]
  const absent = ids.filter(
    (id) => !labels.some(({ name, value }) => sameText(name, id) || sameText(value, id)),
  )
  if (absent.length > 0 && isUndivided && !readsScans(recipe) && !sampled?.length) {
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
        ...(action && !isUndivided && labels.every(isUnnamed)
          ? [{ action, setting: 'labels', value: scheme }]
          : []),
        nameTheLabels,
      ),
    )
  }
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
