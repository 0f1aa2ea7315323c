import { ListChecks, Undo2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { ReviewRow } from '../../../main/contract/viewing'
import { goTo, openViewer } from '../../app/navigation'
import { Button } from '../../components/controls/button'
import { EmptyState } from '../../components/layout/empty-state'
import { useKeys } from '../../components/controls/use-keys'
import { useFetchAhead } from '../../viewer/use-fetch-ahead'
import { Details } from './details'
import { Gallery } from './gallery'
import { type Judgement, useVerdicts } from './use-verdicts'

interface ReviewerProps {
  readonly cohort: number
  readonly all: readonly ReviewRow[]
  /** The rows that pass the current filter. */
  readonly rows: readonly ReviewRow[]
  readonly sequence: string
}

export function Reviewer({ cohort, all, rows, sequence }: ReviewerProps): ReactNode {
  const [chosen, setChosen] = useState({ examId: -1, place: 0 })
  const verdicts = useVerdicts(cohort, all)
  // The selection follows its exam when the order changes, and keeps its position if that exam
  // leaves the list.
  const found = rows.findIndex(({ examId }) => examId === chosen.examId)
  const place = found >= 0 ? found : Math.min(chosen.place, rows.length - 1)
  const row = rows.at(place)
  useFetchAhead(row?.examId, sequence, 400)

  const { last } = verdicts
  const undo = (): void => {
    if (last) setChosen({ examId: last.row.examId, place })
    verdicts.undo()
  }
  useKeys({ 'Ctrl+Z': undo })
  const undoButton = last && (
    <Button icon={Undo2} preventFocusOnPress onPress={undo}>
      <span className="truncate">Undo the verdict on {last.row.subject}</span> <kbd>Ctrl Z</kbd>
    </Button>
  )
  if (!row) {
    const actions = (
      <>
        <Button onPress={() => goTo('study')}>Go to Study</Button>
        {undoButton}
      </>
    )
    return (
      <EmptyState icon={ListChecks} title="No exam is in this list" actions={actions}>
        Choose another list above, or go on to design a study.
      </EmptyState>
    )
  }

  const choose = (at: number): void => setChosen({ examId: rows[at].examId, place: at })
  const open = (mend: boolean): void => {
    choose(place)
    const examIds = rows.map(({ examId }) => examId)
    openViewer({ subject: { examId: row.examId }, examIds, sequence, mend })
  }
  const onJudge = (judgement: Omit<Judgement, 'row'>): void => {
    verdicts.give({ ...judgement, row })
    if (judgement.verdict === 'mend') return open(true)
    if (judgement.verdict === 'included') return
    const next = rows.findIndex(({ exclusion }, at) => at > place && exclusion === null)
    choose(next < 0 ? place : next)
  }
  return (
    <div className="review">
      <Gallery
        rows={rows}
        sequence={sequence}
        place={place}
        onChoose={choose}
        onOpen={() => open(false)}
      />
      <Details row={row} sequence={sequence} onJudge={onJudge} onOpen={() => open(false)}>
        {undoButton}
      </Details>
    </div>
  )
}
