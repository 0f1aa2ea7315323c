import { ChevronDown, Download } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { RunSummary } from '../../../main/contract/run'
import { useCall, useWork } from '../../api/hooks'
import { invoke } from '../../api/invoke'
import { Button } from '../../components/controls/button'
import { ConfirmDialog } from '../../components/layout/dialog'
import { counted } from '../../components/data/format'
import { Menu } from '../../components/controls/menu'
import { showDone } from '../../components/feedback/toasts'
import { ExportModelDialog } from '../models/export-dialog'
import { startRun } from '../study/start-run'
import { useRunAgain } from './run-again'

async function exportTo(call: 'runs.export' | 'reports.export', { id }: RunSummary): Promise<void> {
  const outPath = await invoke('shell.chooseSavePath', {
    title: 'Name a folder for the export',
    name: `run-${id}`,
  })
  if (outPath)
    showDone(
      `Exported ${counted((await invoke(call, { id, outPath })).length, 'file')} to ${outPath}.`,
    )
}

async function printReport({ id }: RunSummary): Promise<void> {
  const path = await invoke('shell.printToPdf', {
    ...(await invoke('reports.locate', { id })),
    name: `report-${id}.pdf`,
  })
  if (path) showDone(`Saved ${path}.`)
}

export function RunActions({ run }: { run: RunSummary }): ReactNode {
  const { id, state } = run
  const [dialog, setDialog] = useState<'delete' | 'model' | null>(null)
  const { edit } = useRunAgain(run)
  const model = useCall('models.list', {}).data?.find(({ runId }) => runId === id)
  const { mutate: act } = useWork((work: () => Promise<unknown>) => work())
  const close = (): void => setDialog(null)
  const repeat = (): void => act(() => startRun('runs.repeat', { id }))
  return (
    <>
      <Menu
        items={[
          {
            label: 'Edit its study',
            onAction: edit,
          },
          { label: 'Repeat it exactly', isDisabled: state === 'running', onAction: repeat },
          {
            label: 'Delete…',
            isDisabled: state === 'running',
            onAction: () => setDialog('delete'),
          },
        ]}
      >
        <Button variant="quiet">
          Run {id} <ChevronDown size={14} />
        </Button>
      </Menu>
      <Menu
        items={[
          { label: 'Report as PDF…', onAction: () => act(() => printReport(run)) },
          {
            label: 'Report as HTML, with every figure and table…',
            onAction: () => act(() => exportTo('reports.export', run)),
          },
          {
            label: run.headline
              ? 'Results: features, predictions, study and model…'
              : 'Results: measurements, features and study…',
            onAction: () => act(() => exportTo('runs.export', run)),
          },
          { label: 'Model…', isDisabled: !model, onAction: () => setDialog('model') },
        ]}
      >
        <Button variant="primary" icon={Download} isDisabled={state !== 'done'}>
          Export
        </Button>
      </Menu>
      {dialog === 'model' && model && <ExportModelDialog model={model} onClose={close} />}
      {dialog === 'delete' && (
        <ConfirmDialog
          title={`Delete run ${id}?`}
          action="Delete"
          destructive
          onConfirm={() => act(() => invoke('runs.delete', { id }))}
          onClose={close}
        >
          Its results and report leave the workspace. The features that it measured are kept for
          later runs.
        </ConfirmDialog>
      )}
    </>
  )
}
