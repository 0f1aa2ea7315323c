import type { ReactNode } from 'react'
import { ToggleButton, ToggleButtonGroup } from 'react-aria-components'
import { type Labelled, TextField } from './fields'
import './forms.css'
import { type Option, Select } from './select'

export function optionsOf<Id extends string | number>(ids: readonly Id[]): Option<Id>[] {
  return [...new Set(ids)].map((id) => ({ id, label: String(id) }))
}

interface ChoiceProps<Id, Value> extends Labelled {
  readonly options: readonly Option<Id>[]
  readonly value: Value
  readonly onChange: (value: Value) => void
}

/** A choice that can be left empty. `none` is the label of the empty choice. */
export function OptionalSelect<Id extends string | number>({
  options,
  value,
  onChange,
  none,
  ...props
}: ChoiceProps<Id, Id | undefined> & { none: string }): ReactNode {
  return (
    <Select<Id | ''>
      {...props}
      options={[{ id: '', label: none }, ...options]}
      value={value ?? ''}
      placeholder={String(value)}
      onChange={(id) => onChange(id === '' ? undefined : id)}
    />
  )
}

/** A native select, which is light enough for every row of a long table. */
export function CellSelect<Id extends string>({
  label,
  options,
  value,
  onChange,
}: ChoiceProps<Id, Id>): ReactNode {
  return (
    <select
      className="input cell-select"
      aria-label={label}
      value={value}
      onChange={({ target }) => onChange(target.value as Id)}
    >
      {options.map((option) => (
        <option key={option.id} value={option.id}>
          {option.label}
        </option>
      ))}
    </select>
  )
}

/** Any number of a few choices, in the order in which they were chosen. */
export function Toggles<Id extends string | number>({
  label,
  hideLabel,
  help,
  error,
  setting,
  options,
  value,
  onChange,
}: ChoiceProps<Id, readonly Id[]>): ReactNode {
  return (
    <div className="field wide" data-setting={setting}>
      {!hideLabel && <span className="field-label">{label}</span>}
      <ToggleButtonGroup
        className="chips"
        aria-label={label}
        selectionMode="multiple"
        selectedKeys={value}
        onSelectionChange={(ids) => onChange([...ids] as Id[])}
      >
        {options.map((option) => (
          <ToggleButton key={option.id} id={option.id} className="chip">
            {option.label}
          </ToggleButton>
        ))}
      </ToggleButtonGroup>
      {help && <span className="field-help">{help}</span>}
      {error && <span className="field-help danger">{error}</span>}
    </div>
  )
}

interface CommitOnBlurFieldProps extends Labelled {
  readonly value: string | undefined
  readonly onChange: (text: string | undefined) => void
  readonly placeholder?: string
}

/** Reports its text only on Enter or blur. Use it where each change would read a file again. */
export function CommitOnBlurField({
  value,
  onChange,
  ...props
}: CommitOnBlurFieldProps): ReactNode {
  const commit = (target: EventTarget): void => {
    const text = (target as HTMLInputElement).value.trim() || undefined
    if (text !== value) onChange(text)
  }
  return (
    <TextField
      {...props}
      defaultValue={value}
      onBlur={({ target }) => commit(target)}
      onKeyDown={(event) =>
        event.key === 'Enter' ? commit(event.target) : event.continuePropagation()
      }
    />
  )
}
