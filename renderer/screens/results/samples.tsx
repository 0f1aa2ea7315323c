import { type ReactNode, useMemo, useState } from 'react'
import type { Results, Sample } from '../../../main/contract/results'
import type { RunDetails } from '../../../main/contract/run'
import { fixed, percent } from '../../../main/report/figures/text'
import { useHasScans } from '../../app/has-scans'
import { Badge } from '../../components/data/badge'
import { type Column, DataTable } from '../../components/data/data-table'
import { SearchField } from '../../components/controls/fields'
import { openerOf } from './open-patient'

interface Row extends Sample {
  readonly scores: readonly number[] | null
  readonly correct: number | null
}

function columnsOf({ cohort: { kind, classes, events } }: Results): Column<Row>[] {
  const score = (title: string, at: number): Column<Row> => ({
    title,
    width: 130,
    numeric: true,
    value: ({ scores }) => scores?.[at] ?? null,
    cell: ({ scores }) => (scores ? fixed(scores[at]) : '–'),
  })
  const survival: Column<Row>[] = [
    { title: 'Days', width: 80, numeric: true, value: ({ days }) => days ?? null },
    {
      title: 'Status',
      width: 100,
      value: ({ event }) => (event === undefined ? null : event ? 'event' : 'censored'),
    },
  ]
  const ofClasses: Column<Row>[] = [
    {
      title: 'True class',
      width: 130,
      value: ({ label }) => (label === undefined ? null : classes[label]),
    },
    {
      title: 'Right in',
      width: 90,
      numeric: true,
      value: ({ correct }) => correct,
      cell: ({ correct }) =>
        correct === null ? (
          '–'
        ) : (
          <Badge tone={correct >= 0.5 ? 'success' : 'danger'}>{percent(correct)}</Badge>
        ),
    },
    ...classes.map((name, at) => score(`P(${name})`, at)),
  ]
  return [
    { title: 'Sample', width: 240, value: ({ id }) => id },
    ...(kind === 'classes' ? ofClasses : [score('Risk percentile', 0)]),
    ...(events === null ? [] : survival),
  ]
}

export function Samples({ run }: { run: RunDetails }): ReactNode {
  const { results } = run
  const hasScans = useHasScans(run.cohortId ?? undefined)
  const [search, setSearch] = useState('')
  const [selected, setSelected] = useState<string[]>([])
  const columns = useMemo(() => columnsOf(results), [results])
  const rows = useMemo(() => {
    const { scores, correct } = results.validations[0].overall.outOfFold
    return results.cohort.samples
      .map((sample, at) => ({ ...sample, scores: scores[at], correct: correct[at] }))
      .filter(({ id }) => id.toLowerCase().includes(search.toLowerCase()))
  }, [results, search])
  return (
    <>
      <div className="row">
        <SearchField label="Search samples" value={search} onChange={setSearch} />
        <p className="muted">
          Held-out predictions, averaged over the repeats.
          {hasScans && ' Click a row to open the patient.'}
        </p>
      </div>
      <div className="table-frame fills">
        <DataTable
          label="Held-out predictions"
          opensOnClick
          columns={columns}
          rows={rows}
          idOf={({ id }) => id}
          selected={selected}
          onSelect={setSelected}
          onOpen={hasScans ? ({ id }) => openerOf(run, id)?.() : undefined}
        />
      </div>
    </>
  )
}
