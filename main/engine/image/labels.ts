import * as z from 'zod'
import { InputError } from '../input-error'
import { forEachStretch, stretchesOf } from './stretches'
import type { Label, Segmentation, Voxels } from './volume'

export interface LabelScheme {
  readonly title: string
  readonly labels: readonly Required<Omit<Label, 'layer'>>[]
  /** Regions made of several labels, by name. */
  readonly unions: Readonly<Record<string, readonly string[]>>
}

function bratsScheme(title: string, enhancing: number): LabelScheme {
  return {
    title,
    labels: [
      { value: 1, name: 'necrosis', colour: '#d55e00' },
      { value: 2, name: 'oedema', colour: '#009e73' },
      { value: enhancing, name: 'enhancing', colour: '#f0e442' },
    ],
    unions: { core: ['necrosis', 'enhancing'], whole: ['necrosis', 'oedema', 'enhancing'] },
  }
}

const schemeId = z.enum(['brats', 'brats-2023'])

export type LabelSchemeId = z.output<typeof schemeId>

export const labelSchemes: Readonly<Record<LabelSchemeId, LabelScheme>> = {
  brats: bratsScheme('BraTS 2017 to 2021 (1, 2, 4)', 4),
  'brats-2023': bratsScheme('BraTS 2023 (1, 2, 3)', 3),
}

export const labelNaming = z
  .union([schemeId, z.record(z.string().regex(/^[1-9]\d*$/), z.string().trim().min(1))])
  .describe(
    'What the values of a label map mean: brats (1 necrosis, 2 oedema, 4 enhancing), brats-2023 (3 enhancing), or a name for each value.',
  )

export type LabelNaming = z.output<typeof labelNaming>

/** What a label is called until the user names it. */
export function unnamedLabel(value: number): string {
  return `label ${value}`
}

export function isUnnamed({ name, value }: Pick<Label, 'name' | 'value'>): boolean {
  return name === unnamedLabel(value)
}

/**
 * Whether a mask is a binary outline: one unnamed label, with the value 1 or 255. Read as in BraTS,
 * such an outline of the whole tumour would be all necrosis.
 */
export function isOutline(labels: readonly Pick<Label, 'name' | 'value'>[]): boolean {
  return labels.length === 1 && isUnnamed(labels[0]) && [1, 255].includes(labels[0].value)
}

/** The label schemes that contain all of these values. Use them only as suggestions to the user. */
export function schemesFitting(values: readonly number[]): LabelSchemeId[] {
  return schemeId.options.filter((id) =>
    values.every((value) => labelSchemes[id].labels.some((label) => label.value === value)),
  )
}

/**
 * Names labels by a scheme or by the user's names. Throws if a value is not in the scheme, because
 * the scheme is then the wrong one.
 */
export function nameLabels<L extends Omit<Label, 'layer'>>(
  labels: readonly L[],
  naming: LabelNaming,
): L[] {
  if (typeof naming !== 'string') {
    return labels.map((label) => ({ ...label, name: naming[label.value] ?? label.name }))
  }
  const scheme = labelSchemes[naming]
  return labels.map((label) => {
    const named = scheme.labels.find(({ value }) => value === label.value)
    if (named) return { ...label, ...named }
    const values = labels.map(({ value }) => value)
    const [other] = schemesFitting(values)
    throw new InputError(
      `The labels are ${values.join(', ')}, which do not fit ${scheme.title}. ` +
        (other ? `They fit "${other}": choose that, or name each value.` : 'Name each value.'),
    )
  })
}

/** Visits the voxels that are not zero. */
export function forEachLabelled(
  voxels: Voxels,
  visit: (index: number, value: number) => void,
): void {
  forEachStretch(voxels, (start, end) => {
    for (let i = start; i < end; i++) if (voxels[i] !== 0) visit(i, voxels[i])
  })
}

export interface CountedLabel extends Label {
  readonly voxelCount: number
}

export function countLabels({ layers, labels }: Segmentation): CountedLabel[] {
  const counts = layers.map((layer) => {
    const count = new Uint32Array(256 ** layer.BYTES_PER_ELEMENT)
    forEachLabelled(layer, (_, value) => count[value]++)
    return count
  })
  return labels.map((label) => ({ ...label, voxelCount: counts[label.layer][label.value] ?? 0 }))
}

/** Bytes in fours, as far as they go. Empty where they do not start on a whole word. */
export function wordsOf({ buffer, byteOffset, length }: Uint8Array): Int32Array {
  return byteOffset % 4 === 0 ? new Int32Array(buffer, byteOffset, length >> 2) : new Int32Array()
}

/** The values other than zero that occur, ascending. Most fours of a label map repeat the last four. */
export function valuesPresent(voxels: Uint8Array): number[] {
  const occurs = new Uint8Array(256)
  const words = wordsOf(voxels)
  const stretches = stretchesOf(voxels)
  for (let n = 0; n < stretches.length; n += 2) {
    const end = Math.min(stretches[n + 1] >> 2, words.length)
    for (let w = stretches[n] >> 2, last = 0; w < end; w++) {
      if (words[w] === last) continue
      last = words[w]
      for (let at = 4 * w; at < 4 * w + 4; at++) occurs[voxels[at]] = 1
    }
  }
  for (let at = 4 * words.length; at < voxels.length; at++) occurs[voxels[at]] = 1
  return [...occurs.keys()].filter((value) => value > 0 && occurs[value])
}
