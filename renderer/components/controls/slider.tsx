import type { CSSProperties, ReactNode } from 'react'
import * as Aria from 'react-aria-components'

interface SliderProps extends Aria.SliderProps<number> {
  readonly label: string
  /** The value as it is shown, with its unit. */
  readonly text: string
}

export function Slider({ label, text, ...props }: SliderProps): ReactNode {
  return (
    <Aria.Slider {...props} className="field">
      <div className="row">
        <Aria.Label className="field-label grow">{label}</Aria.Label>
        <span className="field-help number">{text}</span>
      </div>
      <Aria.SliderTrack
        className="slider-track"
        style={({ state }) =>
          ({ '--filled': `${state.getThumbPercent(0) * 100}%` }) as CSSProperties
        }
      >
        <Aria.SliderThumb className="slider-thumb" />
      </Aria.SliderTrack>
    </Aria.Slider>
  )
}
