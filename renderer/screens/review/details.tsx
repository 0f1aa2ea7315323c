import { CircleCheck, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from '../../components/button'
import { LabelName } from '../../components/label-name'
import { Notice } from '../../components/notice'
import { Thumbnail } from './thumbnail'
import { VerdictButtons, type VerdictProps } from './verdict-buttons'

interface DetailsProps extends VerdictProps {
  readonly sequence: string
  readonly onOpen: () => void
  /** Shown under the verdicts. */
  readonly children: ReactNode
}

export function Details({ row, sequence, onJudge, onOpen, children }: DetailsProps): ReactNode {
  return (
    <aside className="review-details stack" aria-label="The chosen exam">
      <div className="row">
        <h2 className="grow truncate selectable">{row.subject}</h2>
        <Button small variant="quiet" onPress={onOpen}>
          Open <kbd>Enter</kbd>
        </Button>
      </div>
      <Thumbnail row={row} sequence={sequence} />
      <VerdictButtons row={row} onJudge={onJudge} />
      {children}
      {row.changed && <Notice>This exam has changed since it was reviewed.</Notice>}
      <ul className="row wrap">
        {row.labels.map((label) => (
          <li key={label.value}>
            <LabelName label={label} />
          </li>
        ))}
      </ul>
      <h3 className="eyebrow">Quality</h3>
      {row.findings.length === 0 && (
        <p className="muted">
          Not scored yet. Check quality scores every exam, as running a study does.
        </p>
      )}
      <ul className="stack review-findings">
        {row.findings.map(({ sequence: of, concern, summary }, place) => (
          <li key={place} className="row">
            {concern >= 1 ? (
              <TriangleAlert size={14} color="var(--warning)" role="img" aria-label="Flagged" />
            ) : (
              <CircleCheck size={14} color="var(--success)" />
            )}
            <span>
              {of && <strong>{of} </strong>}
              {summary}
            </span>
          </li>
        ))}
      </ul>
    </aside>
  )
}
