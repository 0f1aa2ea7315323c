import type { ReactNode } from 'react'
import type { MaskPlacement } from '../../../../main/rules/labels'
import { OptionalSelect } from '../../../components/controls/choices'

const options = [
  { id: 'voxels', label: 'Lay it on its scan voxel for voxel' },
  { id: 'world', label: 'Place it by its header' },
  { id: 'qform', label: "Use NIfTI's qform" },
  { id: 'sform', label: "Use NIfTI's sform" },
] as const

export function MaskPlacementField(props: {
  value: MaskPlacement | undefined
  onChange: (placement: MaskPlacement | undefined) => void
}): ReactNode {
  return (
    <OptionalSelect
      label="A mask whose position is unclear"
      none="Refuse it"
      setting="maskPlacement"
      options={options}
      {...props}
    />
  )
}
