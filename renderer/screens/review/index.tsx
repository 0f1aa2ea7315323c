import { Gauge, ScanEye } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useCall, useWork } from '../../api/hooks'
import { invokeBatch } from '../../api/tasks'
import { CohortSelect, useCohort } from '../../app/cohort-choice'
import { goTo } from '../../app/navigation'
import { Button } from '../../components/controls/button'
import { EmptyState } from '../../components/layout/empty-state'
import { Loaded } from '../../components/feedback/loaded'
import { showOutcome } from '../../components/feedback/show-outcome'
import { Screen } from '../../components/layout/screen'
import { Segmented } from '../../components/controls/segmented'
import { Select } from '../../components/controls/select'
import { SegmentingMenu } from '../../segmenting/segmenting-menu'
import './review.css'
import { Reviewer } from './reviewer'
import { byPredictedDice, filters } from './verdicts'

async function checkQuality(cohort: number): Promise<void> {
  const { failures } = await invokeBatch('viewing.checkQuality', { cohort })
  showOutcome('Quality was checked.', 'These exams could not be scored:', failures)
}

export function ReviewScreen(): ReactNode {
  const cohort = useCohort()
  const review = useCall('viewing.review', cohort ? { cohort: cohort.id } : null)
  const check = useWork(checkQuality)
  const [filter, setFilter] = useState<keyof typeof filters>('all')
  const [preferred, setPreferred] = useState('t1ce')
  const all = review.data ?? []
  const sequences = [...new Set(all.flatMap((row) => row.sequences))]
  const sequence = sequences.includes(preferred) ? preferred : sequences[0]
  const listed = all.filter(filters[filter].keeps)
  const rows = filter === 'automatic' ? listed.sort(byPredictedDice) : listed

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
        options={Object.entries(filters)
          .filter(([id, { keeps }]) => id !== 'automatic' || id === filter || all.some(keeps))
          .map(([id, { label, keeps }]) => ({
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
        onChange={setPreferred}
      />
      <SegmentingMenu cohort={cohort.id} />
      <Button
        icon={Gauge}
        preventFocusOnPress
        isPending={check.isPending}
        onPress={() => check.mutate(cohort.id)}
      >
        Check quality
      </Button>
    </>
  )
  return (
    <Screen title="Review" flush controls={controls} actions={actions}>
      <Loaded query={review}>
        {() =>
          cohort && (
            <Reviewer
              key={cohort.id}
              cohort={cohort.id}
              all={all}
              rows={rows}
              sequence={sequence}
            />
          )
        }
      </Loaded>
    </Screen>
  )
}
