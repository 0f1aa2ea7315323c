import { type ReactNode, useMemo } from 'react'
import type { DescriptiveRun } from '../../../main/contract/run'
import { descriptionExhibits } from '../../../main/report/figures/description'
import { useCall } from '../../api/hooks'
import { Loading } from '../../components/feedback/loaded'
import { Notes } from '../../components/feedback/notes'
import { ErrorNotice } from '../../components/feedback/notice'
import { failuresOf, useExhibits, WhatWasDone } from './run-parts'
import { RunTabs } from './run-tabs'

interface DescriptionViewProps {
  readonly run: DescriptiveRun
  readonly tab: string
  readonly onTab: (tab: string) => void
}

/** A run with no outcome. */
export function DescriptionView({ run, tab, onTab }: DescriptionViewProps): ReactNode {
  const { data, error, isPending } = useCall('reports.facts', { id: run.id })
  const { figures, tables } = useMemo(
    () =>
      data?.description ? descriptionExhibits(data, data.description) : { figures: [], tables: [] },
    [data],
  )
  const exhibits = useExhibits(run, figures, tables)
  if (isPending) return <Loading />
  const summary = (
    <>
      <section className="panel stack tight selectable" aria-label="Summary">
        {run.study.question && <h2>{run.study.question}</h2>}
        <p>{run.summary}</p>
      </section>
      <Notes tone="warning" notes={failuresOf(run)} />
      <ErrorNotice error={error} />
      {exhibits('features')}
    </>
  )
  const cohort = (
    <>
      <WhatWasDone run={run} />
      {exhibits('cohort', 'quality')}
    </>
  )
  const tabs = [
    { id: 'summary', label: 'Measurements', content: summary },
    { id: 'images', label: 'Place', content: exhibits('images') },
    { id: 'response', label: 'Response', content: exhibits('performance') },
    { id: 'cohort', label: 'Cohort and quality', content: cohort },
  ]
  return <RunTabs run={run} tabs={tabs} tab={tab} onTab={onTab} />
}
