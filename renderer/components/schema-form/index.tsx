import { ArrowUp, Plus, Trash2 } from 'lucide-react'
import { type ReactNode, use, useState } from 'react'
import { Button, IconButton } from '../controls/button'
import { OptionalSelect } from '../controls/choices'
import { Disclosure } from '../layout/disclosure'
import { Checkbox } from '../controls/fields'
import { type Option, Select } from '../controls/select'
import { useIssue, Withheld } from './issues'
import { type FieldProps, isPlain, PlainField } from './plain-field'
import {
  blankOf,
  entryIdOf,
  type Fields,
  isOf,
  type Schema,
  summaryOf,
  titleOf,
  variantsOf,
} from './schema'

function nameOf(variant: Schema): string {
  const { type, required, prefixItems } = variant
  const kind =
    type === 'array'
      ? prefixItems
        ? `${prefixItems.length} values`
        : 'a list'
      : type === 'string'
        ? 'a name'
        : 'a number'
  return String(entryIdOf(variant) ?? variant.const ?? required?.[0] ?? kind)
}

function useVariantOptions(variants: readonly Schema[], chosen?: number): Option<number>[] {
  const withheld = use(Withheld)
  return variants
    .map((variant, id) => ({ id, label: nameOf(variant), help: variant.description }))
    .filter(({ id, label }) => id === chosen || !withheld.has(label))
}

function Group({
  label,
  hideLabel,
  schema,
  path,
  children,
}: FieldProps & { children: ReactNode }): ReactNode {
  const { own } = useIssue(path)
  return (
    <div className="stack tight wide" role="group" aria-label={label} data-setting={path.join('.')}>
      {!hideLabel && <h3>{label}</h3>}
      {schema.description && <p className="field-help">{schema.description}</p>}
      {own && <p className="field-help danger">{own}</p>}
      {children}
    </div>
  )
}

/** An object's fields, for a `form-grid`: all, or `only` some. */
export function SchemaFields({
  schema,
  path,
  value,
  onChange,
  only,
}: Omit<FieldProps, 'label'> & { only?: readonly string[] }): ReactNode {
  const { properties = {}, required = [] } = schema
  const fields = (value ?? schema.default ?? {}) as Fields
  const keys =
    only ??
    Object.keys(properties).toSorted(
      (a, b) => Number(isPlain(properties[b])) - Number(isPlain(properties[a])),
    )
  const withheld = use(Withheld)
  const isDefault = (key: string): boolean =>
    JSON.stringify(fields[key] ?? properties[key].default) ===
    JSON.stringify(properties[key].default)
  return keys
    .filter((key) => key !== 'use' && !(withheld.has([...path, key].join('.')) && isDefault(key)))
    .map((key) => (
      <SchemaField
        key={key}
        label={titleOf(key)}
        schema={properties[key]}
        path={[...path, key]}
        value={fields[key]}
        optional={!required.includes(key) && properties[key].default === undefined}
        onChange={(field) => onChange({ ...fields, [key]: field })}
      />
    ))
}

function ObjectField(props: FieldProps): ReactNode {
  const { label, hideLabel, schema, path, value, onChange, optional } = props
  const { within } = useIssue(path)
  const fields = (
    <div className="form-grid">
      <SchemaFields {...props} />
    </div>
  )
  if (hideLabel) return fields
  const isOff = optional && value === undefined
  return (
    <Disclosure
      title={label}
      summary={isOff ? 'off' : summaryOf(schema, value ?? {}, true)}
      isInvalid={!!within}
      holds={[path.join('.')]}
    >
      <Group {...props} hideLabel>
        {optional && (
          <Checkbox
            isSelected={!isOff}
            onChange={(on) => onChange(on ? blankOf(schema) : undefined)}
          >
            Use this
          </Checkbox>
        )}
      </Group>
      {!isOff && fields}
    </Disclosure>
  )
}

function UnionField(props: FieldProps): ReactNode {
  const { label, hideLabel, schema, path, value = schema.default, onChange, optional } = props
  const variants = variantsOf(schema)
  const at = variants.findIndex((variant) => isOf(variant, value))
  const variant: Schema | undefined = variants[at]
  function change(to: number | undefined): void {
    const blank = to === undefined ? undefined : blankOf(variants[to])
    // A region keeps its name when its kind changes, since other regions refer to it by name.
    const name = variant?.properties?.name && (value as Fields).name
    onChange(name && blank ? { ...blank, name } : blank)
  }
  const choice = {
    label: hideLabel ? 'Kind' : label,
    options: useVariantOptions(variants, at),
    onChange: change,
    error: useIssue(path).own,
  }
  const help = (!hideLabel && schema.description) || variant?.description
  const inner = variant && {
    ...props,
    schema: { ...variant, description: undefined },
    value,
    optional: false,
  }
  return (
    <div className="form-grid wide" role="group" aria-label={label} data-setting={path.join('.')}>
      {optional ? (
        <OptionalSelect {...choice} help={help} none="Not set" value={variant && at} />
      ) : (
        <Select {...choice} help={help} value={at} />
      )}
      {inner &&
        variant.const === undefined &&
        (variant.properties ? (
          <SchemaFields {...inner} />
        ) : (
          <SchemaField {...inner} hideLabel={false} label={`${label}: ${nameOf(variant)}`} />
        ))}
    </div>
  )
}

function TupleField(props: FieldProps): ReactNode {
  const { label, hideLabel, schema, path, value = schema.default, onChange, optional } = props
  const items = (value ?? blankOf(schema)) as readonly unknown[]
  const set = (all: unknown[]): void =>
    onChange(optional && all.every((item) => item === null || Number.isNaN(item)) ? undefined : all)
  return (
    <div className="field" role="group" aria-label={label} data-setting={path.join('.')}>
      {!hideLabel && <span className="field-label">{label}</span>}
      <div className="row">
        {schema.prefixItems?.map((item, at) => (
          <PlainField
            key={at}
            hideLabel
            label={`${label}, value ${at + 1}`}
            schema={item}
            path={[...path, at]}
            value={items[at]}
            onChange={(one) => set(items.with(at, one))}
          />
        ))}
      </div>
      <span className="field-help">{schema.description}</span>
    </div>
  )
}

function Card({
  actions,
  isNew,
  ...props
}: FieldProps & { actions: ReactNode; isNew: boolean }): ReactNode {
  const { label, schema, path, value } = props
  const { within } = useIssue(path)
  const { name, ...rest } = value as Fields
  const [first, ...more] = summaryOf(schema, Array.isArray(value) ? value : rest).split(' · ')
  const hasName = typeof name === 'string' && name !== ''
  return (
    <Disclosure
      title={hasName ? name : first || label}
      summary={(hasName ? [first, ...more] : more).join(' · ') || 'defaults'}
      actions={actions}
      startsOpen={isNew}
      isInvalid={!!within}
      holds={[path.join('.')]}
    >
      <SchemaField {...props} hideLabel />
    </Disclosure>
  )
}

function CardsField(props: FieldProps): ReactNode {
  const { label, schema, path, value = schema.default, onChange, optional } = props
  const { items: of = {}, maxItems = Infinity } = schema
  const items = (value ?? []) as readonly unknown[]
  const [added, setAdded] = useState(-1)
  const variants = variantsOf(of)
  const options = useVariantOptions(variants)
  const set = (all: unknown[]): void => onChange(optional && all.length === 0 ? undefined : all)
  const add = (variant: number): void => {
    setAdded(items.length)
    set([...items, blankOf(variants[variant])])
  }
  return (
    <Group {...props}>
      {items.map((item, at) => {
        const name = `${label} ${at + 1}`
        const actions = (
          <>
            {at > 0 && (
              <IconButton
                small
                icon={ArrowUp}
                label={`Move ${name} up`}
                onPress={() => set(items.toSpliced(at - 1, 2, item, items[at - 1]))}
              />
            )}
            <IconButton
              small
              icon={Trash2}
              label={`Remove ${name}`}
              onPress={() => set(items.toSpliced(at, 1))}
            />
          </>
        )
        return (
          <Card
            key={at}
            label={name}
            schema={of}
            path={[...path, at]}
            value={item}
            onChange={(one) => set(items.with(at, one))}
            actions={actions}
            isNew={at === added}
          />
        )
      })}
      {items.length < maxItems && (
        <div className="row">
          {variants.length > 1 ? (
            <Select
              label={`Add to ${label}`}
              hideLabel
              width={210}
              placeholder="Add…"
              options={options}
              value={null}
              onChange={add}
            />
          ) : (
            <Button icon={Plus} aria-label={`Add to ${label}`} onPress={() => add(0)}>
              Add
            </Button>
          )}
        </div>
      )}
    </Group>
  )
}

/** The control for any setting, derived from its schema. */
export function SchemaField(props: FieldProps): ReactNode {
  const { schema } = props
  if (isPlain(schema)) return <PlainField {...props} />
  if (variantsOf(schema).length > 1) return <UnionField {...props} />
  if (schema.prefixItems) return <TupleField {...props} />
  return schema.items ? <CardsField {...props} /> : <ObjectField {...props} />
}
