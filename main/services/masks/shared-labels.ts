import {
  adoptLabels,
  type CohortLabel,
  isOutline,
  isUnnamed,
  type LabelNaming,
  nameLabels,
  nameTheOutline,
  schemesFitting,
} from '../../rules/labels'
import { message } from '../../contract/messages'
import type { Context } from '../context'

export interface SharedLabels<L> {
  /** All the labels that the masks hold. */
  readonly list: readonly CohortLabel[]
  /** Each mask's labels. `listed` is the label's value in `list`. */
  readonly masks: readonly (readonly (L & { readonly listed: number })[])[]
  /** Whether each mask is a binary outline among masks that divide the tumour into parts. */
  readonly isWholeOnly: readonly boolean[]
}

/**
 * Only BraTS's 1, 2, 4 is recognised. Its later 1, 2, 3 is never assumed, since other schemes use
 * those values too.
 */
function looksLikeBrats(labels: readonly CohortLabel[]): boolean {
  const values = [...new Set(labels.map(({ value }) => value))]
  const agrees = (label: CohortLabel): boolean =>
    isUnnamed(label) || nameLabels([label], 'brats')[0].name === label.name.toLowerCase()
  return values.length > 1 && schemesFitting(values).join() === 'brats' && labels.every(agrees)
}

/**
 * Finds which labels mean the same across masks. `naming` applies to the masks whose labels have no
 * names.
 */
export function sharedLabels<L extends CohortLabel>(
  context: Context,
  masks: readonly (readonly L[])[],
  naming: LabelNaming | undefined,
): SharedLabels<L> {
  const hasNoNames = (labels: readonly L[]): boolean => labels.length > 0 && labels.every(isUnnamed)
  const assumed = !naming && masks.some(hasNoNames) && looksLikeBrats(masks.flat())
  if (assumed) {
    context.note(
      message(
        'The labels have no names, and were read as in BraTS: 1 necrosis, 2 oedema, 4 enhancing.',
        {
          action: 'If they mean something else, name them',
          setting: 'labels',
          example: '1=NAME,2=NAME',
        },
      ),
    )
  }
  const chosen = assumed ? 'brats' : naming
  const isWholeOnly = masks.map((labels) => typeof chosen === 'string' && isOutline(labels))
  const outlineCount = isWholeOnly.filter(Boolean).length
  if (outlineCount > 0) {
    context.note(
      message(
        `Masks with only one label: ${outlineCount}. They are taken as the whole tumour, and say nothing of its parts.`,
        nameTheOutline,
      ),
    )
  }
  const named = masks.map((labels) =>
    chosen && hasNoNames(labels) ? nameLabels(labels, chosen) : labels,
  )
  // Unnamed labels go in first, so that each keeps its value in the list.
  const list = [...named.filter(hasNoNames), ...named].reduce<CohortLabel[]>(
    (known, labels) => adoptLabels(known, labels).list,
    [],
  )
  return {
    list,
    isWholeOnly,
    masks: named.map((labels) => {
      const { values } = adoptLabels(list, labels)
      return labels.map((label, n) => ({ ...label, listed: values[n] }))
    }),
  }
}
