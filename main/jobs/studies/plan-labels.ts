import type { StoredSegmentation } from '../../contract/cohort'
import { nameTheLabels } from '../../contract/labels'
import { message } from '../../contract/messages'
import type { Recipe } from '../../contract/study'
import { isUnnamed, labelSchemes, nameLabels, schemesFitting } from '../../engine/image/labels'
import type { Label } from '../../engine/image/volume'
import { InputError } from '../../engine/input-error'
import { someOf } from '../../formats/table/table'
import { type Findings, inNaturalOrder, sameText } from './findings'

/** The labels that have voxels. The study names them only where the cohort has named none. */
export function labelsOf({ summary }: StoredSegmentation, { labels: naming }: Recipe): Label[] {
  const labels = summary.labels
    .filter(({ voxelCount }) => voxelCount > 0)
    .map(({ value, name, layer }) => ({ value, name, layer }))
  if (!naming || !labels.every(isUnnamed)) return labels
  return nameLabels(labels, naming).map(({ value, name, layer }) => ({ value, name, layer }))
}

/** The names of the cohort's labels. Any that the study needs and none has is a problem. */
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
  if (absent.length > 0 && segmentations.length > 0) {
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
  for (const id of new Set([...asked, ...sampled])) {
    const named = labels.filter((label) => sameText(label.value, id) && !isUnnamed(label))
    const names = new Set(named.map(({ name }) => name.toLowerCase()))
    if (names.size < 2) continue
    problems.push(
      `The value ${id} stands for different labels in different masks: ${someOf(names)}. Choose the label by its name.`,
    )
  }
  const byValue = labels.toSorted((a, b) => a.value - b.value)
  return [...new Set(byValue.map(({ name }) => name))]
}
