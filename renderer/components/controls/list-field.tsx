import { X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import * as Aria from 'react-aria-components'
import { FieldParts, fieldProps, type Labelled } from './fields'
import './forms.css'

interface ListFieldProps extends Labelled {
  readonly value: readonly string[]
  readonly onChange: (items: string[]) => void
}

/** Items are added one at a time, so that a comma is never taken for a separator. */
export function ListField(props: ListFieldProps): ReactNode {
  const { value, onChange } = props
  const [text, setText] = useState('')
  const add = (): void => {
    if (text.trim()) onChange([...value, text.trim()])
    setText('')
  }
  return (
    <Aria.TextField
      {...fieldProps(props)}
      value={text}
      onChange={setText}
      onBlur={add}
      onKeyDown={(event) => (event.key === 'Enter' ? add() : event.continuePropagation())}
    >
      <FieldParts {...props}>
        <div className="input chips list-field">
          {value.map((item, place) => (
            <Aria.Button
              key={place}
              className="chip"
              aria-label={`Remove ${item}`}
              onPress={() => onChange(value.toSpliced(place, 1))}
            >
              {item} <X size={11} />
            </Aria.Button>
          ))}
          <Aria.Input placeholder={value.length > 0 ? '' : 'Type, then Enter'} />
        </div>
      </FieldParts>
    </Aria.TextField>
  )
}
