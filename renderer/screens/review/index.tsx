import { Gauge, ListChecks, ScanEye } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { ReviewRow, Verdict } from '../../../main/contract/viewing'
import { useAction, useCall } from '../../api/hooks'
import { CohortSelect, useCohort } from '../../app/cohort-choice'
import { goTo, openViewer } from '../../app/navigation'
import { Button } from '../../components/button'
import { EmptyState } from '../../components/empty-state'
import { Loaded } from '../../components/loaded'
import { Screen } from '../../components/screen'
import { Segmented } from '../../components/segmented'
import { Select } from '../../components/select'
import { useFetchAhead } from '../../viewer/use-fetch-ahead'
import { Details } from './details'
import { Gallery } from './gallery'
import './review.css'
import { useJudge } from './use-judge'
import { filters } from './verdicts'

function Reviewer({
  cohort,
  rows,
  sequence,
}: {
  cohort: number
  rows: readonly ReviewRow[]
  sequence: string
}): ReactNode {
  const [chosen, setChosen] = useState({ examId: -1, place: 0 })
  const judge = useJudge(cohort)
  // The choice follows its exam when the order changes, and stays put when that exam leaves the list.
  const found = rows.findIndex(({ examId }) => examId === chosen.examId)
  const place = found >= 0 ? found : Math.min(chosen.place, rows.length - 1)
  const row = rows[place]
  useFetchAhead(row.examId, sequence, 400)
  const choose = (at: number): void => setChosen({ examId: rows[at].examId, place: at })
  const open = (mend: boolean): void => {
    choose(place)
    openViewer({
      subject: { examId: row.examId },
      examIds: rows.map(({ examId }) => examId),
      sequence,
      mend,
    })
  }
  const onJudge = (verdict: Verdict, note?: string): void => {
    judge({ row, verdict, note })
    if (verdict === 'mend') open(true)
    else choose(Math.min(place + 1, rows.length - 1))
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
      <Details row={row} sequence={sequence} onJudge={onJudge} onOpen={() => open(false)} />
    </div>
  )
}

export function ReviewScreen(): ReactNode {
  const cohort = useCohort()
  const review = useCall('viewing.review', cohort ? { cohort: cohort.id } : null)
  const check = useAction('viewing.checkQuality')
  const [filter, setFilter] = useState<keyof typeof filters>('all')
  const [liked, setLiked] = useState('t1ce')
  const all = review.data ?? []
  const sequences = [...new Set(all.flatMap((row) => row.sequences))]
  const sequence = sequences.includes(liked) ? liked : sequences[0]
  const rows = all.filter(filters[filter].keeps)

  if (cohort === null || review.data?.length === 0) {
    const actions = (
      <Button variant="primary" onPress={() => goTo('cohort')}>
        Go to Cohort
      </Button>
    )
    return (
      <Screen title="Review" controls={<CohortSelect />}>
        <EmptyState icon={ScanEye} title="Nothing to review yet" actions={actions}>
          Import scans first. Every exam is then shown here with its labels, worst first, to accept,
          mend or exclude.
        </EmptyState>
      </Screen>
    )
  }
  const controls = (
    <>
      <CohortSelect />
      <Segmented
        label="Show"
        options={Object.entries(filters).map(([id, { label, keeps }]) => ({
          id: id as typeof filter,
          label: `${label} ${all.filter(keeps).length}`,
        }))}
        value={filter}
        onChange={setFilter}
      />
    </>
  )
  const actions = cohort && (
    <>
      <Select
        label="Sequence"
        hideLabel
        width={110}
        options={sequences.map((id) => ({ id, label: id }))}
        value={sequence}
        onChange={setLiked}
      />
      <Button
        icon={Gauge}
        isPending={check.isPending}
        onPress={() => check.mutate({ cohort: cohort.id })}
      >
        Check quality
      </Button>
    </>
  )
  return (
    <Screen title="Review" flush controls={controls} actions={actions}>
      <Loaded query={review}>
        {() =>
          cohort && rows.length > 0 ? (
            <Reviewer cohort={cohort.id} rows={rows} sequence={sequence} />
          ) : (
            <EmptyState
              icon={ListChecks}
              title="No exam is in this list"
              actions={<Button onPress={() => goTo('study')}>Go to Study</Button>}
            >
              Choose another list above, or go on to design a study.
            </EmptyState>
          )
        }
      </Loaded>
    </Screen>
  )
}
