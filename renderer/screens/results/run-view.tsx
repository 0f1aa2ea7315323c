import { RefreshCw } from 'lucide-react'
import { type ReactNode, useMemo } from 'react'
import type { RunDetails, RunSummary } from '../../../main/contract/run'
import { figuresOf, tablesOf } from '../../../main/report/figures'
import type { Section } from '../../../main/report/figures/figure'
import { metricName } from '../../../main/report/figures/results/wording'
import { capitalised } from '../../../main/report/figures/text'
import { useCall, useWork } from '../../api/hooks'
import { invoke } from '../../api/invoke'
import { useHasScans } from '../../app/has-scans'
import { Button } from '../../components/button'
import { Disclosure } from '../../components/disclosure'
import { FigureCard } from '../../components/exhibits/figure-card'
import { Headline } from '../../components/exhibits/headline'
import { TableCard } from '../../components/exhibits/table-card'
import { counted } from '../../components/format'
import { LeftOut } from '../../components/left-out'
import { Loading } from '../../components/loaded'
import { Notes } from '../../components/notes'
import { ErrorNotice, Notice } from '../../components/notice'
import { Tabs } from '../../components/tabs'
import { startRun } from '../study/start-run'
import { Comparison } from './comparison'
import { FeatureBrowser } from './feature-browser'
import { openerOf } from './open-patient'
import { useStaleness } from './run-list'
import { Samples } from './samples'

const mostNamed = 3

function OutOfDate({ run }: { run: RunDetails }): ReactNode {
  const stale = useStaleness(run)
  const { mutate, isPending } = useWork((cohort: number) => startRun(run.study, cohort))
  const { cohortId } = run
  if (!stale) return null
  const changes = (['changed', 'added', 'removed'] as const)
    .filter((how) => stale[how].length > 0)
    .map(
      (how) =>
        `${stale[how].length > mostNamed ? counted(stale[how].length, 'patient') : stale[how].join(', ')} ${how}`,
    )
  const reasons = [
    ...(stale.olderMethod
      ? ['its intervals and verdict came from an older method, which could claim too much']
      : []),
    ...changes,
  ]
  const action = cohortId !== null && (
    <Button icon={RefreshCw} isPending={isPending} onPress={() => mutate(cohortId)}>
      Bring up to date
    </Button>
  )
  return (
    <Notice tone="warning" action={action}>
      Out of date: {reasons.join('; ')}. A new run measures only what is new, and this one is kept.
    </Notice>
  )
}

interface RunViewProps {
  readonly run: RunDetails
  readonly runs: readonly RunSummary[]
  readonly tab: string
  readonly onTab: (tab: string) => void
}

export function RunView({ run, runs, tab, onTab }: RunViewProps): ReactNode {
  const { id, results, study, account } = run
  const facts = useCall('reports.facts', { id })
  const { figures, tables } = useMemo(
    () => ({ figures: figuresOf(results, facts.data), tables: tablesOf(results, facts.data) }),
    [results, facts.data],
  )
  const hasScans = useHasScans(run.cohortId ?? undefined)
  if (facts.isPending) return <Loading />
  function exhibits(...shown: Section[]): ReactNode {
    const cards = shown.flatMap((name) => [
      ...figures
        .filter(({ section }) => section === name)
        .map((figure) => (
          <FigureCard
            key={`figure ${figure.id}`}
            figure={figure}
            onSample={hasScans ? (sample) => openerOf(run, sample)?.() : undefined}
          />
        )),
      ...tables
        .filter(({ section }) => section === name)
        .map((table) => (
          <TableCard
            key={table.id}
            table={table}
            openerOf={name === 'quality' ? (subject) => openerOf(run, subject) : undefined}
            save={(outPath) => invoke('reports.exportOne', { id, exhibit: table.id, outPath })}
          />
        )),
    ])
    return cards.length > 0 && <div className="exhibits">{cards}</div>
  }
  const notes = [
    ...run.notes,
    ...[...account.notes, ...account.missing].map(
      ({ text, exams }) => `${text} (${counted(exams, 'exam')})`,
    ),
  ]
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
        question={study.question}
      >
        <p>{results.verdict}</p>
        <p className="muted">
          {counted(results.cohort.patients, 'patient')},{' '}
          {counted(results.cohort.features, 'feature')}.{' '}
          {capitalised(results.validations[0].description)}.
        </p>
      </Headline>
      <Notes
        tone="warning"
        notes={[
          ...account.failures.map(
            ({ patient, reason }) => `${patient} could not be measured: ${reason}`,
          ),
          ...results.warnings,
        ]}
      />
      <ErrorNotice error={facts.error} />
      {exhibits('performance')}
    </>
  )
  const cohort = (
    <>
      <LeftOut exclusions={run.exclusions} />
      <Disclosure
        title="What was done"
        summary={`Measured ${account.extracted} of ${counted(account.exams, 'exam')} in this run`}
      >
        <p className="muted">
          Seed {run.seed}, Gyrus {run.gyrusVersion}.
        </p>
        <Notes notes={notes} />
      </Disclosure>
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
    { id: 'browser', label: 'Browse features', content: <FeatureBrowser run={run} /> },
    { id: 'runs', label: 'Compare runs', content: <Comparison run={run} runs={runs} /> },
  ].filter(({ content }) => content !== false)
  return (
    <>
      <OutOfDate run={run} />
      <Tabs
        label="Results of the run"
        tabs={tabs}
        value={tabs.some((one) => one.id === tab) ? tab : 'summary'}
        onChange={onTab}
      />
    </>
  )
}
