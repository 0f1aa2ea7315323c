import { type ReactNode, useState } from 'react'
import * as Aria from 'react-aria-components'
import { FieldParts, fieldProps, type Labelled } from './fields'
import { numberAdvice, typedNumber } from './typed-number'

interface NumberFieldProps extends Labelled {
  /** An empty field's value is NaN. */
  readonly value: number
  readonly onChange: (value: number) => void
  readonly minValue?: number
  readonly maxValue?: number
  /** How far the up and down arrows go. A typed number is not rounded to it. */
  readonly step?: number
  readonly placeholder?: string
  readonly isDisabled?: boolean
}

function refusalOf(text: string, { minValue, maxValue }: NumberFieldProps): string | undefined {
  if (text.trim() === '') return undefined
  const number = typedNumber(text)
  if (Number.isNaN(number)) return numberAdvice(text)
  if (minValue !== undefined && number < minValue) return `Give ${minValue} or more.`
  return maxValue !== undefined && number > maxValue ? `Give ${maxValue} or less.` : undefined
}

/**
 * Accepts a number exactly as typed, on Enter or blur, or shows why it is refused. React Aria's
 * number field drops a decimal comma, and silently rounds to its step and limits.
 */
export function NumberField(props: NumberFieldProps): ReactNode {
  const { value, onChange, minValue = -Infinity, maxValue = Infinity, step = 1, ...rest } = props
  const [typed, setTyped] = useState<{ text: string; over: number; refusal?: string }>()
  // Discard the typed text if the value was changed from elsewhere.
  const pending = typed && Object.is(typed.over, value) ? typed : undefined
  const shown = Number.isNaN(value) ? '' : String(value)
  const text = pending?.text ?? shown
  function take(number: number): void {
    setTyped(undefined)
    if (!Object.is(number, value)) onChange(number)
  }
  function commit(): void {
    const refusal = pending && refusalOf(text, props)
    if (refusal) setTyped({ ...pending, refusal: `${refusal} It is still ${shown || 'empty'}.` })
    else take(typedNumber(text))
  }
  function stepBy(change: number): void {
    const stepped = Number(((typedNumber(text) || 0) + change).toPrecision(12))
    take(Math.min(maxValue, Math.max(minValue, stepped)))
  }
  const labelled = { ...rest, error: pending?.refusal ?? props.error }
  return (
    <Aria.TextField
      {...fieldProps(labelled)}
      isDisabled={props.isDisabled}
      inputMode="decimal"
      value={text}
      onChange={(changed) => setTyped({ text: changed, over: value })}
      onBlur={commit}
      onKeyDown={(event) => {
        if (event.key === 'Enter') return commit()
        if (event.key !== 'ArrowUp' && event.key !== 'ArrowDown') return event.continuePropagation()
        event.preventDefault()
        stepBy(event.key === 'ArrowUp' ? step : -step)
      }}
    >
      <FieldParts {...labelled}>
        <Aria.Input className="input number" placeholder={props.placeholder} />
      </FieldParts>
    </Aria.TextField>
  )
}
