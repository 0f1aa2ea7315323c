import { Download } from 'lucide-react'
import { type ReactNode, useMemo, useState } from 'react'
import type { PredictedCase, Predictions } from '../../../main/contract/model'
import type { FeatureNamer } from '../../../main/report/figures/feature-names'
import { fixed } from '../../../main/report/figures/text'
import { useCall, useWork } from '../../api/hooks'
import { invoke } from '../../api/invoke'
import { useHasScans } from '../../app/has-scans'
import { openViewer } from '../../app/navigation'
import { markSaved } from '../../app/unsaved'
import { Badge } from '../../components/data/badge'
import { Button } from '../../components/controls/button'
import { type Column, DataTable } from '../../components/data/data-table'
import { chooseSavePath } from '../../components/files/file-dialogs'
import { counted } from '../../components/data/format'
import { Menu } from '../../components/controls/menu'
import { Notes } from '../../components/feedback/notes'
import { Notice } from '../../components/feedback/notice'
import { showDone } from '../../components/feedback/toasts'
import { CaseDetails } from './case-details'

/** Predictions are unsaved work until they are written to a file. */
export const predictionsKey = 'predictions'

const flagOf = ({ failure, outside }: PredictedCase): string | null =>
  failure ? 'Failed' : outside.length > 0 ? 'Unusual values' : null

function columnsOf(classes: readonly string[]): Column<PredictedCase>[] {
  const score = (
    title: string,
    value: (row: PredictedCase) => number | null,
  ): Column<PredictedCase> => ({
    title,
    width: 112,
    numeric: true,
    value,
    cell: (row) => (value(row) === null ? '–' : fixed(value(row) ?? NaN)),
  })
  const scores: Column<PredictedCase>[] = [
    { title: 'Prediction', width: 100, value: ({ prediction }) => prediction },
    score(
      'Its probability',
      ({ prediction, probabilities }) => probabilities[classes.indexOf(prediction ?? '')] ?? null,
    ),
  ]
  return [
    { title: 'Patient', width: 200, value: ({ id }) => id },
    {
      title: 'Flag',
      width: 110,
      value: flagOf,
      cell: (row) =>
        flagOf(row) && <Badge tone={row.failure ? 'danger' : 'warning'}>{flagOf(row)}</Badge>,
    },
    ...(classes.length > 0 ? scores : [score('Risk percentile', ({ risk }) => risk)]),
  ]
}

export function SavePredictions({
  predictions: { table },
}: {
  predictions: Predictions
}): ReactNode {
  const { mutate } = useWork(async (extension: string) => {
    const outPath = await chooseSavePath('Save the predictions', 'predictions', extension)
    if (!outPath) return
    await invoke('models.savePredictions', { table, outPath })
    markSaved(predictionsKey)
    showDone(`Saved ${outPath}.`)
  })
  return (
    <Menu
      items={['csv', 'xlsx'].map((extension) => ({
        label: `As ${extension.toUpperCase()}…`,
        onAction: () => mutate(extension),
      }))}
    >
      <Button icon={Download}>Save</Button>
    </Menu>
  )
}

/**
 * `cohort` is set if these patients are in the workspace. `runId` is the run that made the model.
 */
export function PredictionList({
  predictions,
  cohort,
  runId,
  nameOf,
}: {
  predictions: Predictions
  runId: number | null
  nameOf: FeatureNamer
  cohort?: string | number
}): ReactNode {
  const { cases, curveDays, notes, model } = predictions
  const [selected, setSelected] = useState<string[]>([])
  const columns = useMemo(() => columnsOf(model.classes), [model])
  const run = useCall('runs.get', runId === null ? null : { id: runId }).data
  const predicted = new Set(cases.map(({ patient }) => patient))
  const seen = run?.patients.filter(({ name }) => predicted.has(name)).length ?? 0
  const shown = cases.find(({ id }) => id === selected[0]) ?? cases.at(0)
  const hasScans = useHasScans(cohort)
  const open = !hasScans
    ? undefined
    : ({ patient }: PredictedCase): void => openViewer({ subject: { patient, cohort } })
  return (
    <>
      {seen > 0 && (
        <Notice tone="warning">
          {counted(seen, 'patient')} here had the same id in the training data. For anyone who
          trained it, the model looks better than it is.
        </Notice>
      )}
      <Notes notes={notes} />
      {shown && (
        <div className="table-frame fills">
          <DataTable
            label="Predictions"
            columns={columns}
            rows={cases}
            idOf={({ id }) => id}
            selected={[shown.id]}
            onSelect={setSelected}
            onOpen={open}
          />
          <CaseDetails
            predicted={shown}
            classes={model.classes}
            curveDays={curveDays}
            nameOf={nameOf}
            onOpen={open && (() => open(shown))}
          />
        </div>
      )}
    </>
  )
}
