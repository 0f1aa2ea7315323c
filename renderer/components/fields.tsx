import { Check, Minus, Search } from 'lucide-react'
import type { ReactNode } from 'react'
import * as Aria from 'react-aria-components'

export interface Labelled {
  readonly label: string
  /** Keeps the label for screen readers only. */
  readonly hideLabel?: boolean
  readonly help?: ReactNode
  readonly error?: string
}

export function FieldParts({
  label,
  hideLabel,
  help,
  error,
  children,
}: Labelled & { children: ReactNode }): ReactNode {
  return (
    <>
      {!hideLabel && <Aria.Label className="field-label">{label}</Aria.Label>}
      {children}
      {help && (
        <Aria.Text slot="description" className="field-help">
          {help}
        </Aria.Text>
      )}
      <Aria.FieldError className="field-help danger">{error}</Aria.FieldError>
    </>
  )
}

export function fieldProps({ label, hideLabel, error }: Labelled): {
  className: string
  'aria-label'?: string
  isInvalid: boolean
} {
  return { className: 'field', 'aria-label': hideLabel ? label : undefined, isInvalid: !!error }
}

type WithPlaceholder<Props> = Props & Labelled & { readonly placeholder?: string }

export function TextField(props: WithPlaceholder<Aria.TextFieldProps>): ReactNode {
  return (
    <Aria.TextField {...props} {...fieldProps(props)}>
      <FieldParts {...props}>
        <Aria.Input className="input" placeholder={props.placeholder} />
      </FieldParts>
    </Aria.TextField>
  )
}

// By default the field would round 0.0001 to 0, and read a decimal comma as a thousands separator.
const exactly = { useGrouping: false, maximumFractionDigits: 12 }

/** An empty field's value is NaN. */
export function NumberField(props: WithPlaceholder<Aria.NumberFieldProps>): ReactNode {
  return (
    <Aria.NumberField formatOptions={exactly} isWheelDisabled {...props} {...fieldProps(props)}>
      <FieldParts {...props}>
        <Aria.Input className="input number" placeholder={props.placeholder} />
      </FieldParts>
    </Aria.NumberField>
  )
}

export function SearchField({ label, ...props }: Aria.SearchFieldProps & Labelled): ReactNode {
  return (
    <Aria.SearchField {...props} className="search" aria-label={label}>
      <Search size={14} />
      <Aria.Input className="input" placeholder={label} />
    </Aria.SearchField>
  )
}

export function Checkbox({
  children,
  ...props
}: Omit<Aria.CheckboxProps, 'children'> & { children?: ReactNode }): ReactNode {
  return (
    <Aria.Checkbox {...props} className="check">
      {({ isSelected, isIndeterminate }) => {
        const Mark = isIndeterminate ? Minus : isSelected ? Check : null
        return (
          <>
            <span className="check-box">{Mark && <Mark size={11} strokeWidth={3.5} />}</span>
            {children}
          </>
        )
      }}
    </Aria.Checkbox>
  )
}
