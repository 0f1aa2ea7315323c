import { CircleCheck, TriangleAlert } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { ReviewRow, Verdict } from '../../../main/contract/viewing'
import { Button } from '../../components/button'
import { ConfirmDialog } from '../../components/dialog'
import { TextField } from '../../components/fields'
import { LabelName } from '../../components/label-name'
import { Notice } from '../../components/notice'
import { useKeys } from '../../components/use-keys'
import { Thumbnail } from './thumbnail'
import { isFlagged } from './verdicts'

interface DetailsProps {
  readonly row: ReviewRow
  readonly sequence: string
  readonly onJudge: (verdict: Verdict, note?: string) => void
  readonly onOpen: () => void
}

export function Details({ row, sequence, onJudge, onOpen }: DetailsProps): ReactNode {
  const [reason, setReason] = useState<string | null>(null)
  const accept = (): void => onJudge('accepted')
  const mend = (): void => onJudge('mend')
  const exclude = (): void => setReason(isFlagged(row) ? row.findings[0].summary : '')
  useKeys({ A: accept, M: mend, X: exclude })
  return (
    <aside className="review-details stack" aria-label="The chosen exam">
      <div className="row">
        <h2 className="grow truncate selectable">{row.subject}</h2>
        <Button small variant="quiet" onPress={onOpen}>
          Open <kbd>Enter</kbd>
        </Button>
      </div>
      <Thumbnail row={row} sequence={sequence} />
      <div className="review-verdicts">
        <Button onPress={accept}>
          Accept <kbd>A</kbd>
        </Button>
        <Button onPress={mend}>
          Mend <kbd>M</kbd>
        </Button>
        <Button onPress={exclude}>
          Exclude <kbd>X</kbd>
        </Button>
      </div>
      {row.exclusion !== null && <Notice tone="warning">Excluded: {row.exclusion}</Notice>}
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
      {reason !== null && (
        <ConfirmDialog
          title={`Exclude ${row.subject}`}
          action="Exclude"
          destructive
          onConfirm={() => onJudge('excluded', reason)}
          onClose={() => setReason(null)}
        >
          <TextField
            autoFocus
            label="Reason"
            placeholder="Excluded at review"
            help="Studies leave the patient out, with all their exams. Accept takes them back in."
            maxLength={500}
            value={reason}
            onChange={setReason}
          />
        </ConfirmDialog>
      )}
    </aside>
  )
}
