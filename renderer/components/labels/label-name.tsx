import type { ReactNode } from 'react'
import { colourOf } from '../../../main/engine/editing/appearance'
import type { Label } from '../../../main/engine/image/volume'

/** A label's colour and name, as every overlay shows it. */
export function LabelName({ label }: { label: Label }): ReactNode {
  return (
    <span className="row grow">
      <span className="swatch" style={{ background: colourOf(label) }} />
      <span className="truncate">{label.name}</span>
    </span>
  )
}
