export {
  adoptLabels,
  type CohortLabel,
  entryOf,
  type ListedLabel,
  namedList,
  sameName,
  shownAs,
  withoutGuesses,
} from '../engine/image/cohort-labels'
export {
  isUnnamed,
  type LabelNaming,
  labelNaming,
  labelSchemes,
  nameLabels,
  schemesFitting,
  unnamedLabel,
} from '../engine/image/labels'
export { coversSameVoxels, type MaskPlacement } from '../engine/image/mask-grid'
export { sharesVoxels } from '../engine/image/place'
