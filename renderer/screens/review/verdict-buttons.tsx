import { type ReactNode, useState } from 'react'
import { acceptanceWarnings, type ReviewRow } from '../../../main/contract/viewing'
import { Button } from '../../components/controls/button'
import { ConfirmDialog } from '../../components/layout/dialog'
import { TextField } from '../../components/controls/fields'
import { Notice } from '../../components/feedback/notice'
import { useKeys } from '../../components/controls/use-keys'
import type { Judgement } from './use-verdicts'
import { isFlagged } from './verdicts'

export interface VerdictProps {
  readonly row: ReviewRow
  readonly onJudge: (judgement: Omit<Judgement, 'row'>) => void
}

function Choices({ row, onJudge }: VerdictProps): ReactNode {
  const [reason, setReason] = useState<string | null>(null)
  const [doubting, setDoubting] = useState(false)
  const doubt = row.hasDraft
    ? acceptanceWarnings.draft
    : row.tumourMm3 === 0 && acceptanceWarnings.noMask
  const accept = (): void => (doubt ? setDoubting(true) : onJudge({ verdict: 'accepted' }))
  const mend = (): void => onJudge({ verdict: 'mend' })
  const exclude = (): void => setReason(isFlagged(row) ? row.findings[0].summary : '')
  useKeys({ A: accept, M: mend, X: exclude })
  // The gallery keeps the focus, so that Enter goes on opening the chosen exam.
  return (
    <div className="review-verdicts">
      <Button preventFocusOnPress onPress={accept}>
        Accept <kbd>A</kbd>
      </Button>
      <Button preventFocusOnPress onPress={mend}>
        Mend <kbd>M</kbd>
      </Button>
      <Button preventFocusOnPress onPress={exclude}>
        Exclude <kbd>X</kbd>
      </Button>
      {doubting && (
        <ConfirmDialog
          title={`Accept ${row.subject}?`}
          action="Accept"
          onConfirm={() => onJudge({ verdict: 'accepted', confirmed: true })}
          onClose={() => setDoubting(false)}
        >
          {doubt}
        </ConfirmDialog>
      )}
      {reason !== null && (
        <ConfirmDialog
          title={`Exclude ${row.subject}`}
          action="Exclude"
          destructive
          onConfirm={() => onJudge({ verdict: 'excluded', note: reason })}
          onClose={() => setReason(null)}
        >
          <TextField
            autoFocus
            label="Reason"
            placeholder="Excluded at review"
            help="Studies leave the patient out, with all their exams."
            maxLength={500}
            value={reason}
            onChange={setReason}
          />
        </ConfirmDialog>
      )}
    </div>
  )
}

/** An excluded patient cannot get a verdict until they are included again. */
export function VerdictButtons({ row, onJudge }: VerdictProps): ReactNode {
  if (row.exclusion === null) return <Choices row={row} onJudge={onJudge} />
  const action = (
    <Button small preventFocusOnPress onPress={() => onJudge({ verdict: 'included' })}>
      Include again
    </Button>
  )
  return (
    <Notice tone="warning" action={action}>
      Excluded: {row.exclusion}
    </Notice>
  )
}
