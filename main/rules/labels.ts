import type { Remedy } from '../contract/messages'

export {
  adoptLabels,
  type CohortLabel,
  entryOf,
  type ListedLabel,
  namedByValue,
  namedList,
  sameName,
  withEntryName,
  clearInferredNames,
} from '../engine/image/cohort-labels'
export {
  isOutline,
  isUnnamed,
  type LabelNaming,
  labelNaming,
  labelSchemes,
  nameLabels,
  schemesFitting,
  unnamedLabel,
} from '../engine/image/labels'
export { coversSameVoxels, displacedFrom, type MaskPlacement } from '../engine/image/mask-grid'
export { sharesVoxels } from '../engine/image/place'

export const nameTheLabels: Remedy = {
  action: 'Name the labels',
  setting: 'labels',
  example: '1=NAME,2=NAME',
}

/** The remedy for binary masks that really hold one part of the tumour. */
export const nameTheOutline: Remedy = {
  action: 'If that label is one part of the tumour, name each value',
  setting: 'labels',
  example: '1=necrosis,2=oedema,4=enhancing',
}
