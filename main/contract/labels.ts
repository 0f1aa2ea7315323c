export {
  type LabelNaming,
  labelNaming,
  labelSchemes,
  nameLabels,
  schemesFitting,
  unnamedLabel,
} from '../engine/image/labels'
