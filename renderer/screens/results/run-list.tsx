import type { ReactNode } from 'react'
import { isOutOfDate } from '../../../main/rules/out-of-date'
import type { RunSummary, Staleness } from '../../../main/contract/run'
import { estimateText } from '../../../main/report/figures/text'
import { useCall } from '../../api/hooks'
import { useNavigation } from '../../app/navigation'
import { Badge } from '../../components/data/badge'
import { dateAndTime } from '../../components/data/format'
import { ItemList } from '../../components/data/item-list'

export const metricNames = { auc: 'AUC', 'c-index': 'C-index' }

/** What has changed since a finished run; undefined if it is up to date. */
export function useStaleness({ id, state }: RunSummary, waiting = false): Staleness | undefined {
  const { data } = useCall('runs.staleness', state === 'done' ? { id } : null, { waiting })
  return data && isOutOfDate(data) ? data : undefined
}

const marks = {
  running: <Badge tone="accent">Running</Badge>,
  failed: <Badge tone="danger">Failed</Badge>,
  cancelled: <Badge>Cancelled</Badge>,
  done: null,
}

function Run({ run, waiting }: { run: RunSummary; waiting: boolean }): ReactNode {
  const { id, name, state, headline, cohortName, createdAt } = run
  const stale = useStaleness(run, waiting)
  return (
    <>
      <div className="row">
        <strong className="grow truncate">{name}</strong>
        <span className="muted number">#{id}</span>
      </div>
      <div className="row wrap tight">
        {headline && (
          <span className="number">
            {metricNames[headline.metric]} {estimateText(headline)}
          </span>
        )}
        {stale ? <Badge tone="warning">Out of date</Badge> : marks[state]}
      </div>
      <p className="field-help truncate">
        {dateAndTime(createdAt)} · {cohortName}
      </p>
    </>
  )
}

export function RunList({
  runs,
  shown,
  waiting,
}: {
  runs: readonly RunSummary[]
  shown: number
  /**
   * Delays the out-of-date check, which is slow in a large cohort, until the shown run has loaded.
   */
  waiting: boolean
}): ReactNode {
  const items = runs.map((run) => ({
    id: run.id,
    name: run.name,
    content: <Run run={run} waiting={waiting} />,
  }))
  return (
    <ItemList
      label="Runs"
      width={236}
      items={items}
      value={shown}
      onChange={(runId) => useNavigation.setState({ runId })}
    />
  )
}
