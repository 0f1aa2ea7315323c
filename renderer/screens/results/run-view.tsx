import { type ReactNode, useMemo } from 'react'
import type { RunDetails, RunSummary } from '../../../main/contract/run'
import { runExhibits } from '../../../main/report/figures'
import { withFeatureNames } from '../../../main/report/figures/feature-names'
import { questionOf } from '../../../main/report/figures/question'
import { metricName } from '../../../main/report/figures/results/wording'
import { capitalised } from '../../../main/report/figures/text'
import { useCall } from '../../api/hooks'
import { Headline } from '../../components/exhibits/headline'
import { counted } from '../../components/data/format'
import { Loading } from '../../components/feedback/loaded'
import { Notes } from '../../components/feedback/notes'
import { ErrorNotice } from '../../components/feedback/notice'
import { Comparison } from './comparison'
import { FeatureBrowser } from './feature-browser'
import { failuresOf, useExhibits, WhatWasDone } from './run-parts'
import { RunTabs } from './run-tabs'
import { Samples } from './samples'

interface RunViewProps {
  readonly run: RunDetails
  readonly runs: readonly RunSummary[]
  readonly tab: string
  readonly onTab: (tab: string) => void
}

export function RunView({ run, runs, tab, onTab }: RunViewProps): ReactNode {
  const { id, results, study } = run
  const facts = useCall('reports.facts', { id })
  const { figures, tables, nameOf } = useMemo(
    () => runExhibits(results, facts.data),
    [results, facts.data],
  )
  const exhibits = useExhibits(run, figures, tables)
  if (facts.isPending) return <Loading />
  const reference = results.reference?.variables.length
    ? [
        { ...results.reference.alone, name: 'reference' },
        { ...results.reference.withFeatures, name: 'reference plus features' },
      ]
    : []
  const summary = (
    <>
      <Headline
        metric={metricName(results.cohort)}
        estimate={results.headline}
        baselines={[...results.baselines, ...reference]}
        question={
          facts.data ? withFeatureNames(questionOf(results, facts.data), nameOf) : study.question
        }
      >
        <p>{withFeatureNames(results.verdict, nameOf)}</p>
        <p className="muted">
          {counted(results.cohort.patients, 'patient')},{' '}
          {counted(results.cohort.features, 'feature')}.{' '}
          {capitalised(results.validations[0].description)}.
        </p>
      </Headline>
      <Notes
        tone="warning"
        notes={[
          ...failuresOf(run),
          ...results.warnings.map((warning) => withFeatureNames(warning, nameOf)),
        ]}
      />
      <ErrorNotice error={facts.error} />
      {exhibits('performance')}
    </>
  )
  const cohort = (
    <>
      <WhatWasDone run={run} />
      {exhibits('cohort', 'quality')}
    </>
  )
  const tabs = [
    { id: 'summary', label: 'Summary', content: summary },
    { id: 'comparison', label: 'Models and arms', content: exhibits('comparison') },
    { id: 'features', label: 'What mattered', content: exhibits('features') },
    { id: 'images', label: 'Images', content: exhibits('images') },
    { id: 'cohort', label: 'Cohort and quality', content: cohort },
    { id: 'samples', label: 'Predictions', content: <Samples run={run} /> },
    {
      id: 'browser',
      label: 'Browse features',
      content: <FeatureBrowser run={run} recipe={facts.data?.run?.recipe} />,
    },
    { id: 'runs', label: 'Compare runs', content: <Comparison run={run} runs={runs} /> },
  ]
  return <RunTabs run={run} tabs={tabs} tab={tab} onTab={onTab} />
}
