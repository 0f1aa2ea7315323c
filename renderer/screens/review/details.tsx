import { CircleCheck, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import type { MaskStatus } from '../../../main/contract/cohort'
import { planes } from '../../../main/engine/image/orient'
import { Button } from '../../components/controls/button'
import { LabelName } from '../../components/labels/label-name'
import { Notice } from '../../components/feedback/notice'
import { Thumbnail } from '../../components/data/thumbnail'
import { VerdictButtons, type VerdictProps } from './verdict-buttons'

interface DetailsProps extends VerdictProps {
  readonly sequence: string
  readonly onOpen: () => void
  /** Shown under the verdicts. */
  readonly children: ReactNode
}

const origins: Record<MaskStatus, string | null> = {
  manual: null,
  automatic: 'A segmenter made this mask, and nobody has accepted it yet.',
  accepted: 'A segmenter made this mask, and it was accepted as it is.',
  edited: 'A segmenter made this mask, and it was then edited.',
}

export function Details({ row, sequence, onJudge, onOpen, children }: DetailsProps): ReactNode {
  const origin = row.maskStatus && origins[row.maskStatus]
  return (
    <aside className="review-details stack" aria-label="The chosen exam">
      <div className="row">
        <h2 className="grow truncate selectable">{row.subject}</h2>
        <Button small variant="quiet" onPress={onOpen}>
          Open <kbd>Enter</kbd>
        </Button>
      </div>
      <div className="review-planes">
        {planes.map((plane) => (
          <Thumbnail key={plane} row={row} sequence={sequence} plane={plane} />
        ))}
      </div>
      <VerdictButtons row={row} onJudge={onJudge} />
      {children}
      {origin && <p className="muted">{origin}</p>}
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
              {of && <strong>{of}: </strong>}
              {summary}
            </span>
          </li>
        ))}
      </ul>
    </aside>
  )
}
