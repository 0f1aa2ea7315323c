import * as z from 'zod'
import { wordsOf } from '../image/labels'
import { forEachStretch, stretchesOf } from '../image/stretches'
import { RunFinder } from '../image/runs'
import { type Mask, type Segmentation, voxelCount } from '../image/volume'
import { regionKind, regionName } from './definition'

/** Marks four voxels at a time, and returns how many voxels that covers. Most fours repeat the last. */
function markFours(
  values: Uint8Array,
  stretches: number[],
  chosen: Uint8Array,
  mask: Uint8Array,
): number {
  const words = wordsOf(values)
  const marks = wordsOf(mask)
  let last = 0
  let marked = 0
  for (let n = 0; n < stretches.length; n += 2) {
    const end = Math.min(stretches[n + 1] >> 2, words.length)
    for (let w = stretches[n] >> 2; w < end; w++) {
      if (words[w] !== last) {
        last = words[w]
        marked = 0
        for (let shift = 0; shift < 32; shift += 8)
          marked |= chosen[(last >>> shift) & 0xff] << shift
      }
      if (marked !== 0) marks[w] |= marked
    }
  }
  return 4 * words.length
}

function markChosen(values: Uint8Array | Uint16Array, chosen: Uint8Array, mask: Uint8Array): void {
  const stretches = stretchesOf(values)
  const done = values instanceof Uint8Array ? markFours(values, stretches, chosen, mask) : 0
  for (let n = 0; n < stretches.length; n += 2) {
    for (let at = Math.max(stretches[n], done), end = stretches[n + 1]; at < end; at++)
      mask[at] |= chosen[values[at]]
  }
}

/** The voxels that carry any of some labels; by default, of any label. */
export function labelMask(segmentation: Segmentation, wanted = segmentation.labels): Mask {
  const voxels = new Uint8Array(voxelCount(segmentation.grid))
  segmentation.layers.forEach((values, layer) => {
    const chosen = new Uint8Array(2 ** (8 * values.BYTES_PER_ELEMENT))
    for (const label of wanted) if (label.layer === layer) chosen[label.value] = 1
    markChosen(values, chosen, voxels)
  })
  return { grid: segmentation.grid, voxels }
}

/**
 * Like `labelMask`, for a segmentation as it was read. If it holds only zeros and ones it is its own
 * mask, which saves a copy the size of the image. So the result must not be changed.
 */
export function sharedLabelMask(segmentation: Segmentation, wanted = segmentation.labels): Mask {
  const { grid, layers, labels } = segmentation
  const isBinary = layers.length === 1 && labels.length === 1 && wanted.at(0)?.value === 1
  return isBinary && layers[0] instanceof Uint8Array
    ? { grid, voxels: layers[0] }
    : labelMask(segmentation, wanted)
}

// Masks are mostly empty, so these visit only the stretches that hold voxels. The rest of a new mask
// is never touched, and takes no memory.

export function unite(a: Mask, b: Mask): Mask {
  const voxels = new Uint8Array(a.voxels.length)
  forEachStretch(a.voxels, (start, end) => voxels.set(a.voxels.subarray(start, end), start))
  const other = b.voxels
  forEachStretch(other, (start, end) => {
    for (let at = start; at < end; at++) voxels[at] |= other[at]
  })
  return { grid: a.grid, voxels }
}

/** The voxels of one mask that are in another or, where `flip` has every bit set, that are not. */
function kept({ grid, voxels: own }: Mask, { voxels: other }: Mask, flip: number): Mask {
  const voxels = new Uint8Array(own.length)
  forEachStretch(own, (start, end) => {
    for (let at = start; at < end; at++) voxels[at] = own[at] & (other[at] ^ flip)
  })
  return { grid, voxels }
}

export function intersect(a: Mask, b: Mask): Mask {
  return kept(a, b, 0)
}

export function subtract(a: Mask, b: Mask): Mask {
  return kept(a, b, -1)
}

export function countInside({ voxels }: Pick<Mask, 'voxels'>): number {
  const finder = new RunFinder(voxels)
  let count = 0
  for (let at = 0; at < voxels.length;) {
    const first = finder.nextInside(at, voxels.length)
    at = finder.nextOutside(first, voxels.length)
    count += at - first
  }
  return count
}

export const labels = regionKind({
  id: 'labels',
  version: 1,
  doc: 'One or more labels of the segmentation, taken together.',
  params: {
    labels: z
      .array(z.union([z.int().min(1), z.string().trim().min(1)]))
      .min(1)
      .optional()
      .describe('Label values or names, in any letter case. By default, every label.'),
  },
  compute: ({ anatomy: { segmentation }, note }, { name: region, labels: asked }) => {
    const wanted = asked?.flatMap((id) => {
      const text = String(id).toLowerCase()
      const named = segmentation.labels.filter(({ name }) => name.toLowerCase() === text)
      const valued = segmentation.labels.filter(({ value }) => String(value) === text)
      const found = typeof id === 'string' && named.length > 0 ? named : valued
      if (found.length === 0) {
        const present = segmentation.labels.map(({ value, name }) => `"${value} (${name})"`)
        note(
          `The region "${region}" needs the label "${id}", but the mask has ${present.length > 0 ? `only ${present.join(', ')}` : 'no labels'}.`,
        )
      }
      return found
    })
    return labelMask(segmentation, wanted)
  },
})

export const brain = regionKind({
  id: 'brain',
  version: 1,
  doc: 'The brain mask, which always includes the segmented tumour.',
  needs: ['brain'],
  params: {},
  compute: (scene) => scene.brain(),
})

const several = z.array(regionName).min(2)

export const union = regionKind({
  id: 'union',
  version: 1,
  doc: 'The voxels that are in any of several regions.',
  params: { of: several.describe('The regions to join.') },
  sources: ({ of }) => of,
  compute: ({ region }, { of }) => of.map(region).reduce(unite),
})

export const intersection = regionKind({
  id: 'intersection',
  version: 1,
  doc: 'The voxels that are in all of several regions.',
  params: { of: several.describe('The regions to overlap.') },
  sources: ({ of }) => of,
  compute: ({ region }, { of }) => of.map(region).reduce(intersect),
})

export const difference = regionKind({
  id: 'difference',
  version: 1,
  doc: 'One region without another.',
  params: {
    of: regionName.describe('The region to start from.'),
    without: regionName.describe('The region to take away.'),
  },
  sources: ({ of, without }) => [of, without],
  compute: ({ region }, { of, without }) => subtract(region(of), region(without)),
})
