import { type ReactNode, useMemo } from 'react'
import { causeOf } from '../../../main/contract/messages'
import type { KeptValidation } from '../../../main/contract/model'
import {
  cohortTables,
  comparisonExhibits,
  unchangedModel,
} from '../../../main/report/figures/external'
import { scoreFigures } from '../../../main/report/figures/results/scores'
import { scoreTables } from '../../../main/report/figures/tables/scores'
import { useWork } from '../../api/hooks'
import { invoke, type Output } from '../../api/invoke'
import { Button } from '../../components/controls/button'
import { dateAndTime } from '../../components/data/format'
import { FigureCard } from '../../components/exhibits/figure-card'
import { Headline } from '../../components/exhibits/headline'
import { SyntheticFigures } from '../../components/exhibits/synthetic'
import { TableCard } from '../../components/exhibits/table-card'
import { Notes } from '../../components/feedback/notes'
import { Notice } from '../../components/feedback/notice'
import { metricNames } from '../results/run-list'

/** Scrolls to the result, which open settings may have pushed out of view. */
function bringIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' })
}

export function Validation({
  validation,
  notes,
  reportPath,
  isEarlier = false,
}: Output<'models.validate'> & { isEarlier?: boolean }): ReactNode {
  const { headline, verdict, warnings, scores, model, baselines } = validation
  const { figures, tables } = useMemo(() => {
    const comparison = comparisonExhibits(validation)
    return {
      figures: [
        ...comparison.figures,
        ...scoreFigures({ name: 'Model', scores }, [], unchangedModel),
      ],
      tables: [
        ...comparison.tables,
        ...scoreTables(scores, unchangedModel),
        ...cohortTables(validation),
      ],
    }
  }, [validation, scores])
  const { mutate: act } = useWork((work: () => Promise<unknown>) => work())
  const actions = (
    <>
      <Button small onPress={() => act(() => invoke('shell.showInFolder', { path: reportPath }))}>
        Show the report
      </Button>
      <Button
        small
        onPress={() =>
          act(() => invoke('shell.printToPdf', { reportPath, name: 'validation.pdf' }))
        }
      >
        Save as PDF…
      </Button>
    </>
  )
  return (
    <>
      <div ref={isEarlier ? undefined : bringIntoView}>
        <Headline
          metric={`External ${metricNames[headline.metric]}`}
          estimate={headline}
          baselines={[...baselines, { ...model.performance.headline, name: 'where it was made' }]}
          question={model.question}
        >
          <p>{verdict}</p>
        </Headline>
      </div>
      <Notes tone="warning" notes={warnings} />
      <Notes notes={notes.filter((note) => !warnings.includes(causeOf(note)))} />
      <Notice tone="success" action={actions}>
        The report adds feature drift and recalibration. It holds only aggregates, so it can be sent
        back.
      </Notice>
      <div className="exhibits">
        <SyntheticFigures value={validation.synthetic}>
          {figures.map((figure) => (
            <FigureCard key={figure.id} figure={figure} />
          ))}
        </SyntheticFigures>
        {tables.map((table) => (
          <TableCard key={table.id} table={table} />
        ))}
      </div>
    </>
  )
}

export function LastValidation({ cohortName, createdAt, ...kept }: KeptValidation): ReactNode {
  const patients = cohortName === null ? 'patients from a file' : `the cohort ${cohortName}`
  return (
    <>
      <p className="muted">
        The last validation, on {patients}, as the data stood on {dateAndTime(createdAt)}.
      </p>
      <Validation {...kept} notes={[]} isEarlier />
    </>
  )
}
