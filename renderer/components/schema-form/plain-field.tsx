import { type ReactNode, use } from 'react'
import { OptionalSelect, optionsOf, Toggles } from '../controls/choices'
import { Checkbox, TextField } from '../controls/fields'
import { ListField } from '../controls/list-field'
import { NumberField } from '../controls/number-field'
import { Select } from '../controls/select'
import { typedNumber } from '../controls/typed-number'
import { type Path, useIssue, Withheld } from './issues'
import { type Scalar, type Schema, takes, variantsOf } from './schema'

export interface FieldProps {
  readonly label: string
  readonly hideLabel?: boolean
  readonly schema: Schema
  readonly path: Path
  /** Undefined means the schema's default. */
  readonly value: unknown
  readonly onChange: (value: unknown) => void
  /** It has no default, and can be left out. */
  readonly optional?: boolean
}

function itemOf(text: string, schema: Schema): unknown {
  if (takes(schema, 'boolean') && /^(true|false)$/.test(text)) return text === 'true'
  const number = takes(schema, 'number', 'integer') ? typedNumber(text) : NaN
  return Number.isNaN(number) ? text : number
}

/** Whether one control holds it: a word, a number, or a list of those. */
export function isPlain(schema: Schema): boolean {
  const variants = variantsOf(schema).filter(({ type }) => type !== 'null')
  const [{ type, items, prefixItems }] = variants
  if (variants.length > 1 || type === 'object' || prefixItems) return false
  return !items || !takes(items, 'object', 'array')
}

export function PlainField({
  label,
  hideLabel,
  schema,
  path,
  value = schema.default,
  onChange,
  optional,
}: FieldProps): ReactNode {
  const setting = path.join('.')
  const withheld = use(Withheld)
  const labelled = {
    label,
    hideLabel,
    setting,
    help: schema.description,
    error: useIssue(path).within,
  }
  const [{ type, items, enum: choices }] = variantsOf(schema)
  const setList = (list: readonly unknown[]): void =>
    onChange(optional && list.length === 0 ? undefined : list)
  if (items?.enum)
    return (
      <Toggles
        {...labelled}
        options={items.enum.map((id) => ({ id, label: items.labels?.[id] ?? String(id) }))}
        value={(value ?? []) as Scalar[]}
        onChange={setList}
      />
    )
  if (items) {
    const list = (value ?? []) as Scalar[]
    const read = (text: string): unknown =>
      list.find((item) => String(item) === text) ?? itemOf(text, items)
    return (
      <ListField
        {...labelled}
        value={list.map(String)}
        onChange={(texts) => setList(texts.map(read))}
      />
    )
  }
  if (choices) {
    const offered = choices.filter((id) => id === value || !withheld.has(`${setting}=${id}`))
    const props = { ...labelled, options: optionsOf(offered), value: value as Scalar, onChange }
    return optional ? <OptionalSelect {...props} none="Not set" /> : <Select {...props} />
  }
  if (type === 'boolean' && optional) {
    const answer = value === undefined ? undefined : value ? 'yes' : 'no'
    return (
      <OptionalSelect
        {...labelled}
        none="Not set"
        options={optionsOf(['yes', 'no'])}
        value={answer}
        onChange={(id) => onChange(id && id === 'yes')}
      />
    )
  }
  if (type === 'boolean') {
    return (
      <div className="field" data-setting={setting}>
        <Checkbox isSelected={value === true} onChange={onChange}>
          {label}
        </Checkbox>
        <span className="field-help">{schema.description}</span>
      </div>
    )
  }
  const placeholder = optional || takes(schema, 'null') ? 'Not set' : undefined
  if (type === 'string') {
    return (
      <TextField
        {...labelled}
        placeholder={placeholder}
        value={(value ?? '') as string}
        onChange={(text) => onChange(optional && !text ? undefined : text)}
      />
    )
  }
  const empty = takes(schema, 'null')
    ? null
    : optional || schema.default !== undefined
      ? undefined
      : NaN
  return (
    <NumberField
      {...labelled}
      placeholder={placeholder}
      value={(value ?? NaN) as number}
      onChange={(number) => onChange(Number.isNaN(number) ? empty : number)}
    />
  )
}
