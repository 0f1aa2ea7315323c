import { Check, Minus, Search } from 'lucide-react'
import type { ReactNode } from 'react'
import * as Aria from 'react-aria-components'

export interface Labelled {
  readonly label: string
  /** Keeps the label for screen readers only. */
  readonly hideLabel?: boolean
  readonly help?: ReactNode
  readonly error?: string
  /** The setting that it edits. A message's remedy finds the control by this name. */
  readonly setting?: string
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

export function fieldProps({ label, hideLabel, error, setting }: Labelled): {
  className: string
  'aria-label'?: string
  'data-setting'?: string
  isInvalid: boolean
} {
  return {
    className: 'field',
    'aria-label': hideLabel ? label : undefined,
    'data-setting': setting,
    isInvalid: !!error,
  }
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
  setting,
  ...props
}: Omit<Aria.CheckboxProps, 'children'> &
  Pick<Labelled, 'setting'> & { children?: ReactNode }): ReactNode {
  return (
    <Aria.Checkbox {...props} className="check" data-setting={setting}>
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
