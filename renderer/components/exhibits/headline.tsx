import type { ReactNode } from 'react'
import type { Estimate } from '../../../main/contract/results'
import { capitalised, estimateText, fixed } from '../../../main/report/figures/text'
import './exhibits.css'

interface HeadlineProps {
  readonly metric: string
  readonly estimate: Estimate
  readonly baselines: readonly (Estimate & { readonly name: string })[]
  readonly question: string
  readonly children: ReactNode
}

/** A score is always shown with its interval and its baselines. */
export function Headline({
  metric,
  estimate: { value, low, high },
  baselines,
  question,
  children,
}: HeadlineProps): ReactNode {
  return (
    <section className="panel headline selectable" aria-label="Headline">
      <div>
        <p className="eyebrow">{metric}</p>
        <p className="headline-value number">{fixed(value)}</p>
        <p className="muted number">
          95% interval {fixed(low)}–{fixed(high)}
        </p>
      </div>
      <div className="stack tight grow">
        {question && <h2>{question}</h2>}
        {children}
        <ul className="row wrap muted number">
          {baselines.map((baseline) => (
            <li key={baseline.name}>
              {capitalised(baseline.name)}:{' '}
              {baseline.low === baseline.high ? fixed(baseline.value) : estimateText(baseline)}
            </li>
          ))}
        </ul>
      </div>
    </section>
  )
}
