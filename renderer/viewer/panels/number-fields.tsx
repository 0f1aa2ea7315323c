import type { ReactNode } from 'react'
import type { Range } from '../../../main/engine/editing/appearance'
import { NumberField } from '../../components/controls/number-field'

/** Six digits are enough for typed values, and hide the noise in computed values. */
const shown = (value: number): number =>
  Number.isFinite(value) ? Number(value.toPrecision(6)) : NaN

interface RangeFieldsProps {
  readonly labels: readonly [string, string]
  readonly range: Range
  readonly onChange: (range: Range) => void
  /** An end may be left empty, for no limit. */
  readonly open?: boolean
}

export function RangeFields({ labels, range, onChange, open }: RangeFieldsProps): ReactNode {
  const change = (end: number, typed: number): void => {
    const value = Number.isNaN(typed) && open ? (end === 0 ? -Infinity : Infinity) : typed
    const [low, high] = range.with(end, value)
    if (open || low < high) onChange([low, high])
  }
  return (
    <div className="row">
      {range.map((value, end) => (
        <NumberField
          key={end}
          label={labels[end]}
          placeholder={open ? 'any' : undefined}
          value={shown(value)}
          onChange={(typed) => change(end, typed)}
        />
      ))}
    </div>
  )
}

type Triple = [number, number, number]

interface TripleFieldsProps {
  readonly title: string
  readonly labels: readonly string[]
  readonly values: Readonly<Triple>
  readonly onChange: (values: Triple) => void
}

/** Three numbers, which the up and down arrows step by a half. */
export function TripleFields({ title, labels, values, onChange }: TripleFieldsProps): ReactNode {
  return (
    <div className="stack tight" role="group" aria-label={title}>
      <h2 className="eyebrow">{title}</h2>
      <div className="row">
        {values.map((value, axis) => (
          <NumberField
            key={axis}
            label={labels[axis]}
            step={0.5}
            value={value}
            onChange={(typed) => onChange(values.with(axis, typed || 0) as Triple)}
          />
        ))}
      </div>
    </div>
  )
}

export const shiftLabels = ['Left', 'Back', 'Up']
