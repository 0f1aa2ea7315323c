import { ChevronDown } from 'lucide-react'
import type { ReactNode } from 'react'
import * as Aria from 'react-aria-components'
import { FieldParts, fieldProps, type Labelled } from './fields'

export interface Option<Id> {
  readonly id: Id
  readonly label: string
  readonly help?: string
}

interface SelectProps<Id> extends Labelled {
  readonly options: readonly Option<Id>[]
  readonly value: Id | null
  readonly onChange: (id: Id) => void
  readonly placeholder?: string
  readonly isDisabled?: boolean
  readonly width?: number
}

export function Select<Id extends string | number>(props: SelectProps<Id>): ReactNode {
  const { options, value, onChange, placeholder = 'Choose…', isDisabled, width } = props
  return (
    <Aria.Select
      {...fieldProps(props)}
      style={{ width }}
      placeholder={placeholder}
      isDisabled={isDisabled}
      value={value}
      onChange={(id) => onChange(id as Id)}
    >
      <FieldParts {...props}>
        <Aria.Button className="input row">
          <Aria.SelectValue className="grow truncate">
            {({ selectedText }) => selectedText || placeholder}
          </Aria.SelectValue>
          <ChevronDown size={14} className="muted" />
        </Aria.Button>
      </FieldParts>
      <Aria.Popover className="popover" offset={4} maxHeight={380}>
        <Aria.ListBox className="option-list" items={options}>
          {({ id, label, help }) => (
            <Aria.ListBoxItem id={id} className="option" textValue={label}>
              <Aria.Text slot="label">{label}</Aria.Text>
              {help && (
                <Aria.Text slot="description" elementType="p" className="field-help">
                  {help}
                </Aria.Text>
              )}
            </Aria.ListBoxItem>
          )}
        </Aria.ListBox>
      </Aria.Popover>
    </Aria.Select>
  )
}
