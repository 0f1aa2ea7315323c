import type { ReactNode } from 'react'
import { ToggleButton, ToggleButtonGroup } from 'react-aria-components'
import type { Option } from './select'

interface SegmentedProps<Id> {
  readonly label: string
  readonly options: readonly Option<Id>[]
  readonly value: Id
  readonly onChange: (id: Id) => void
}

/** A choice of one among a few options, all visible. */
export function Segmented<Id extends string | number>({
  label,
  options,
  value,
  onChange,
}: SegmentedProps<Id>): ReactNode {
  return (
    <ToggleButtonGroup
      className="segmented"
      aria-label={label}
      disallowEmptySelection
      selectedKeys={[value]}
      onSelectionChange={([id]) => onChange(id as Id)}
    >
      {options.map((option) => (
        <ToggleButton key={option.id} id={option.id} className="button quiet">
          {option.label}
        </ToggleButton>
      ))}
    </ToggleButtonGroup>
  )
}
