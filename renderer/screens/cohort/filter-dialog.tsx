import { type ReactNode, useState } from 'react'
import type { Condition } from '../../../main/contract/cohort-filter'
import type { CohortListing } from '../../../main/contract/cohort-listing'
import { optionsOf, Toggles } from '../../components/controls/choices'
import { ConfirmDialog } from '../../components/layout/dialog'
import { TextField } from '../../components/controls/fields'
import { Select } from '../../components/controls/select'
import { numberAdvice, typedNumber } from '../../components/controls/typed-number'
import { valuesOf } from './values-of'

const words: Record<Condition['is'], string> = {
  '=': 'is',
  '!=': 'is not',
  '<': 'is below',
  '<=': 'is at most',
  '>': 'is above',
  '>=': 'is at least',
  contains: 'contains',
  present: 'is present',
  missing: 'is missing',
}

const comparisons = {
  number: ['>=', '>', '<=', '<', '=', '!=', 'present', 'missing'],
  category: ['=', '!=', 'present', 'missing'],
  text: ['contains', '=', '!=', 'present', 'missing'],
  image: ['present', 'missing'],
} as const

export function conditionText({ field, is, values }: Condition): string {
  return `${field} ${words[is]} ${values.join(' or ')}`.trim()
}

interface FilterDialogProps {
  readonly listing: CohortListing
  readonly onAdd: (condition: Condition) => void
  readonly onClose: () => void
}

export function FilterDialog({ listing, onAdd, onClose }: FilterDialogProps): ReactNode {
  // Later entries win, as they do when the filter is applied.
  const kinds = new Map<string, keyof typeof comparisons>([
    ...[...listing.sequences, 'mask'].map((name) => [name, 'image'] as const),
    ['patient', 'text'],
    ...listing.endpoints.map((name) => [name, 'number'] as const),
    ...listing.variables.map(({ name, type }) => [name, type] as const),
  ])
  const kindOf = (field: string): keyof typeof comparisons => kinds.get(field) ?? 'text'
  const startOn = (field: string): Condition => ({
    field,
    is: comparisons[kindOf(field)][0],
    values: [],
  })
  const [condition, setCondition] = useState(startOn(listing.variables.at(0)?.name ?? 'patient'))
  const { field, is, values } = condition
  const kind = kindOf(field)
  const compares = is !== 'present' && is !== 'missing'
  const read = kind === 'number' ? values.map((value) => typedNumber(String(value))) : values
  const notNumber = read.some(Number.isNaN)
  const setValues = (chosen: readonly (string | number)[]): void =>
    setCondition({ ...condition, values: [...chosen] })
  return (
    <ConfirmDialog
      title="Filter the patients"
      action="Apply"
      isDisabled={compares && (values.length === 0 || notNumber)}
      onConfirm={() => onAdd({ ...condition, values: compares ? read : [] })}
      onClose={onClose}
    >
      <Select
        label="Column"
        options={optionsOf([...kinds.keys()])}
        value={field}
        onChange={(name) => setCondition(startOn(name))}
      />
      <Select
        label="Comparison"
        options={comparisons[kind].map((id) => ({ id, label: words[id] }))}
        value={is}
        onChange={(id) => setCondition({ ...condition, is: id })}
      />
      {compares && kind === 'category' && (
        <Toggles<string | number>
          label="Any of"
          options={valuesOf(listing, field).map(([id, count]) => ({
            id,
            label: `${id} (${count})`,
          }))}
          value={values}
          onChange={setValues}
        />
      )}
      {compares && kind !== 'category' && (
        <TextField
          label={listing.endpoints.includes(field) ? 'Days' : 'Value'}
          value={String(values.at(0) ?? '')}
          onChange={(text) => setValues(text.trim() ? [text] : [])}
          error={notNumber ? numberAdvice(String(values[0])) : undefined}
        />
      )}
    </ConfirmDialog>
  )
}
