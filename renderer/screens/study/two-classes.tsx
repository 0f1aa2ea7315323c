import type { ReactNode } from 'react'
import { Toggles } from '../../components/controls/choices'
import { type Classes, sidesOf, withSide } from './class-edits'

interface TwoClassesProps {
  readonly counts: readonly [value: string, patients: number][]
  readonly classes: Classes
  readonly onChange: (classes: Classes) => void
}

const labels = ['Negative class', 'Positive class']

/** Sorts a variable's values into two classes, such as IDH's many mutations against wildtype. */
export function TwoClasses({ counts, classes, onChange }: TwoClassesProps): ReactNode {
  const values = counts.map(([value]) => value)
  return sidesOf(classes, values)?.map((own, side) => (
    <Toggles
      key={side}
      label={labels[side]}
      help={side === 1 ? 'Patients with a value that is in neither class are left out.' : undefined}
      options={counts.map(([id, patients]) => ({ id, label: `${id} (${patients})` }))}
      value={own}
      onChange={(chosen) => onChange(withSide(classes, values, side, chosen))}
    />
  ))
}
