import type { Volume } from '../image/volume'

/** Each voxel of `Atlas.structures` is an index into this list. */
export const structures = [
  'frontal',
  'temporal',
  'parietal',
  'occipital',
  'insula',
  'thalamus',
  'basal_ganglia',
  'internal_capsule',
  'corpus_callosum',
  'brainstem',
  'cerebellum',
] as const
export type Structure = (typeof structures)[number]

/** The values of `Atlas.tissues`. */
export const tissueLabels = { cortex: 1, ventricle: 2 } as const

/** The labels of the Colin 27 head, whose midline is the plane x = 0. They share one grid. */
export interface Atlas {
  /** Voxels outside the brain also have a structure, because a tumour can push tissue there. */
  readonly structures: Volume
  readonly tissues: Volume
}
