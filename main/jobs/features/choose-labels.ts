import { InputError } from '../../contract/errors'
import type { FeatureCase, FeatureParams } from '../../contract/jobs/features'
import { message, type Note, someOf } from '../../contract/messages'
import { unnamedLabel } from '../../engine/image/labels'
import type { Label } from '../../engine/image/volume'

function listed(labels: readonly Label[]): string {
  const names = labels.map(({ value, name }) =>
    name === unnamedLabel(value) ? String(value) : `${value} (${name})`,
  )
  return someOf(names, 20)
}

/** The labels that make up a case's region, with notes on how they were chosen. */
export function chooseLabels(
  all: readonly Label[],
  { maskPath, label: asked, layer: askedLayer }: FeatureCase,
  params: FeatureParams,
): { labels: Label[]; notes: Note[] } {
  if (all.length === 0)
    throw new InputError(`${maskPath}: the mask is empty. Check that it is the right file.`)
  const layer = askedLayer ?? params.layer
  const present = all.filter((label) => layer === undefined || label.layer === layer)
  if (present.length === 0) {
    throw new InputError(
      `${maskPath} has no labels in channel ${layer}. Remove label_channel and choose from: ${listed(all)}.`,
    )
  }
  const find = (text: string): Label => {
    const found =
      present.find(({ value }) => value === Number(text)) ??
      present.find(({ name }) => name.toLowerCase() === text.toLowerCase())
    if (found) return found
    throw new InputError(
      `${maskPath} has no label ${text}. The labels present are: ${listed(present)}.`,
    )
  }
  if (asked?.toLowerCase() === 'all') return { labels: present, notes: [] }
  if (asked !== undefined)
    return { labels: asked.split(',').map((text) => find(text.trim())), notes: [] }
  if (params.label === undefined) {
    if (present.length === 1) return { labels: present, notes: [] }
    if (present.length > 255) {
      throw new InputError(
        `${maskPath} has ${present.length} different values, as an image does. Give the image first and then its mask.`,
        { action: 'If it is the mask, choose a label', setting: 'label' },
      )
    }
    throw new InputError(
      `${maskPath} has several labels: ${listed(present)}.`,
      { action: 'Choose one or several', setting: 'label', example: '1,2' },
      { action: 'Take them all', setting: 'label', value: 'all' },
    )
  }
  // An 8-bit binary mask uses 255 for 1. Any other single label could be a different tissue.
  if (params.label === 1 && present.length === 1 && present[0].value === 255) {
    return { labels: present, notes: [`${maskPath}: its only label, 255, is used as label 1.`] }
  }
  const labels = [find(String(params.label))]
  const others =
    present.length > 1
      ? [
          message(
            `${maskPath} has labels ${listed(present)}. The parameter file chooses ${listed(labels)}.`,
            { action: 'Choose others', setting: 'label' },
          ),
        ]
      : []
  return { labels, notes: others }
}
