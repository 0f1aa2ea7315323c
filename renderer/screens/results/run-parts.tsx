import { RefreshCw } from 'lucide-react'
import type { ReactNode } from 'react'
import type { FinishedRun } from '../../../main/contract/run'
import type { Figure, Section } from '../../../main/report/figures/figure'
import type { Table } from '../../../main/report/figures/tables/table'
import { countedNoteText } from '../../../main/rules/exam-notes'
import { useWork } from '../../api/hooks'
import { invoke } from '../../api/invoke'
import { useHasScans } from '../../app/has-scans'
import { Button } from '../../components/controls/button'
import { Disclosure } from '../../components/layout/disclosure'
import { FigureCard } from '../../components/exhibits/figure-card'
import { TableCard } from '../../components/exhibits/table-card'
import { counted } from '../../components/data/format'
import { LeftOut } from '../../components/feedback/left-out'
import { Notes } from '../../components/feedback/notes'
import { Notice } from '../../components/feedback/notice'
import { startRun } from '../study/start-run'
import { openerOf } from './open-patient'
import { useStaleness } from './run-list'

// Parts shared by the views of runs with and without an outcome.

const maxNamed = 3

export function OutOfDate({ run }: { run: FinishedRun }): ReactNode {
  const stale = useStaleness(run)
  const { mutate, isPending } = useWork(
    (cohort: number) => startRun('runs.start', { study: run.study, cohort }),
    { oneAtATime: true },
  )
  const { cohortId } = run
  if (!stale) return null
  const changes = (['changed', 'added', 'removed'] as const)
    .filter((how) => stale[how].length > 0)
    .map(
      (how) =>
        `${stale[how].length > maxNamed ? counted(stale[how].length, 'patient') : stale[how].join(', ')} ${how}`,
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

export function failuresOf({ account }: FinishedRun): string[] {
  return account.failures.map(
    ({ patient, reason }) => `${patient} could not be measured: ${reason}`,
  )
}

export function WhatWasDone({ run }: { run: FinishedRun }): ReactNode {
  const { account } = run
  const notes = [
    ...run.notes,
    ...[...account.notes, ...account.missing].map((note) => countedNoteText(note, account.exams)),
  ]
  return (
    <>
      <LeftOut exclusions={run.exclusions} />
      <Disclosure
        title="What was done"
        summary={
          account.exams > 0
            ? `Measured ${account.extracted} of ${counted(account.exams, 'exam')} in this run`
            : 'No scans were measured'
        }
      >
        <p className="muted">
          Seed {run.seed}, Gyrus {run.gyrusVersion}.
        </p>
        <Notes notes={notes} />
      </Disclosure>
    </>
  )
}

/** Gives the cards of some sections, or false where they have none. */
export function useExhibits(
  run: FinishedRun,
  figures: readonly Figure[],
  tables: readonly Table[],
): (...shown: Section[]) => ReactNode {
  const hasScans = useHasScans(run.cohortId ?? undefined)
  return (...shown) => {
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
            openerOf={table.columns[0][0] === 'Exam' ? (exam) => openerOf(run, exam) : undefined}
            save={(outPath) =>
              invoke('reports.exportOne', { id: run.id, exhibit: table.id, outPath })
            }
          />
        )),
    ])
    return cards.length > 0 && <div className="exhibits">{cards}</div>
  }
}
