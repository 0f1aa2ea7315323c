import type { ReactNode } from 'react'
import { type LabelNaming, labelSchemes, schemesFitting } from '../../../main/rules/labels'
import { OptionalSelect } from '../controls/choices'
import { TextField } from '../controls/fields'

interface LabelNamingProps {
  /** The label values in the masks, if they have been read. */
  readonly values?: readonly number[]
  /** The label of the choice "no naming". */
  readonly none: string
  readonly value: LabelNaming | undefined
  readonly onChange: (naming: LabelNaming | undefined) => void
}

export function LabelNamingField({
  values = [],
  none,
  value,
  onChange,
}: LabelNamingProps): ReactNode {
  const schemes = new Set([
    ...schemesFitting(values),
    ...(typeof value === 'string' ? [value] : []),
  ])
  const options = [...schemes].map((id) => ({
    id,
    label: labelSchemes[id].title,
    help: labelSchemes[id].labels.map((label) => `${label.value} ${label.name}`).join(', '),
  }))
  const names = typeof value === 'object' ? value : null
  const rename = (label: number, name: string): void =>
    onChange(
      Object.fromEntries(
        Object.entries<string>({ ...names, [label]: name }).filter(([, text]) => text.trim()),
      ),
    )
  return (
    <>
      <OptionalSelect
        label="Label names"
        setting="labels"
        none={none}
        options={[...options, { id: 'own' as const, label: 'Name each value' }]}
        value={typeof value === 'object' ? 'own' : value}
        onChange={(id) => onChange(id === 'own' ? {} : id)}
        help={options.find(({ id }) => id === value)?.help}
      />
      {names &&
        (values.length > 0 ? values : [1, 2, 3, 4]).map((label) => (
          <TextField
            key={label}
            label={`Value ${label}`}
            value={names[label] ?? ''}
            onChange={(name) => rename(label, name)}
          />
        ))}
    </>
  )
}
