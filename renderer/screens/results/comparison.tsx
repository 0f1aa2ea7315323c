import { GitCompareArrows } from 'lucide-react'
import { type ReactNode, useMemo, useState } from 'react'
import type { DataChange, RunDetails, RunSummary } from '../../../main/contract/run'
import { scoreFigures } from '../../../main/report/figures/results/scores'
import { metricName } from '../../../main/report/figures/results/wording'
import { summaryCells, summaryColumns } from '../../../main/report/figures/tables/scores'
import { tableIfAny } from '../../../main/report/figures/tables/table'
import { useCall } from '../../api/hooks'
import { EmptyState } from '../../components/layout/empty-state'
import { FigureCard } from '../../components/exhibits/figure-card'
import { FiguresOfRun } from '../../components/exhibits/synthetic'
import { TableCard } from '../../components/exhibits/table-card'
import { Loaded } from '../../components/feedback/loaded'
import { Notice } from '../../components/feedback/notice'
import { Select } from '../../components/controls/select'
import { differences } from './differences'

const nameOf = ({ id, name }: RunSummary): string => `#${id} ${name}`
const scored = (run: RunDetails): Parameters<typeof scoreFigures>[0] => ({
  name: `Run ${run.id}`,
  scores: run.results.validations[0].overall.scores,
})
const outcomesOf = ({ results: { cohort } }: RunDetails): string =>
  JSON.stringify([cohort.classes, cohort.samples])

const maxNamed = 12

function rowsOf(data: DataChange, run: RunSummary, other: RunSummary): (string | number)[][] {
  return [
    { what: `Only in run ${run.id}`, patients: data.onlyHere },
    { what: `Only in run ${other.id}`, patients: data.onlyThere },
    ...data.changed,
  ]
    .filter(({ patients }) => patients.length > 0)
    .map(({ what, patients }) => {
      const more = patients.length > maxNamed ? ', and more' : ''
      return [what, patients.length, patients.slice(0, maxNamed).join(', ') + more]
    })
}

function SideBySide({ run, other }: { run: RunDetails; other: RunDetails }): ReactNode {
  const isAlike = outcomesOf(run) === outcomesOf(other)
  const figures = useMemo(
    () =>
      isAlike
        ? scoreFigures(scored(run), [scored(other)], 'Held-out predictions of each run.').filter(
            ({ id }) => id === 'roc',
          )
        : [],
    [run, other, isAlike],
  )
  const section = 'comparison'
  const changed = differences(run.study, other.study)
  const data = useCall('runs.dataChanges', { id: run.id, otherId: other.id }).data
  const dataRows = data ? rowsOf(data, run, other) : []
  const tables = [
    ...tableIfAny({
      id: 'runs',
      title: 'Scores',
      caption:
        'With 95% intervals. The best of several runs has too high a score, so reports count the studies tried on a cohort.',
      section,
      columns: [
        ['Run', 'text'],
        ['Patients', 'number'],
        ['Features', 'number'],
        ['Measure', 'text'],
        ...summaryColumns('score'),
      ],
      rows: [run, other].map((one) => [
        nameOf(one),
        one.results.cohort.patients,
        one.results.cohort.features,
        metricName(one.results.cohort),
        ...summaryCells(scored(one).scores),
      ]),
    }),
    ...tableIfAny({
      id: 'settings',
      title: 'Settings that differ',
      caption: 'A dash is a setting that the study does not have.',
      section,
      columns: [
        ['Setting', 'text'],
        [nameOf(run), 'text'],
        [nameOf(other), 'text'],
      ],
      rows: changed,
    }),
    ...tableIfAny({
      id: 'data',
      title: 'Data that differ',
      caption: 'Which patients each run used, and which data changed for the patients in both.',
      section,
      columns: [
        ['What', 'text'],
        ['Patients', 'number'],
        ['Who', 'text'],
      ],
      rows: dataRows,
    }),
  ]
  return (
    <>
      {!isAlike && (
        <Notice tone="warning">
          These runs differ in their patients or their outcome, so their scores do not measure the
          same thing.
        </Notice>
      )}
      {changed.length === 0 && <Notice>These runs have the same settings.</Notice>}
      {data && dataRows.length === 0 && <Notice>These runs read the same data.</Notice>}
      <div className="exhibits">
        {tables.map((table) => (
          <TableCard key={table.id} table={table} />
        ))}
        <FiguresOfRun id={run.id}>
          {figures.map((figure) => (
            <FigureCard key={figure.id} figure={figure} />
          ))}
        </FiguresOfRun>
      </div>
    </>
  )
}

export function Comparison({
  run,
  runs,
}: {
  run: RunDetails
  runs: readonly RunSummary[]
}): ReactNode {
  const others = runs.filter(({ id, headline }) => id !== run.id && headline !== null)
  const [chosen, setChosen] = useState<number>()
  const other =
    others.find(({ id }) => id === chosen) ??
    others.find(({ name }) => name === run.name) ??
    others.at(0)
  const query = useCall('runs.get', other ? { id: other.id } : null)
  if (!other) {
    return (
      <EmptyState icon={GitCompareArrows} title="Nothing to compare with yet">
        Change the study and run it again. The two runs are then shown side by side, with the
        settings and data that differ.
      </EmptyState>
    )
  }
  return (
    <>
      <Select
        label="Compare with"
        width={300}
        options={others.map((other) => ({ id: other.id, label: nameOf(other) }))}
        value={other.id}
        onChange={setChosen}
      />
      <Loaded query={query}>
        {(details) => details.results && <SideBySide run={run} other={details} />}
      </Loaded>
    </>
  )
}
