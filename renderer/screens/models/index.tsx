import { Boxes, Download, Trash2, Upload } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { ListedModel } from '../../../main/contract/model'
import { estimateText } from '../../../main/report/figures/text'
import { useCall, useWork } from '../../api/hooks'
import { invoke } from '../../api/invoke'
import { goTo } from '../../app/navigation'
import { mayDiscard } from '../../app/unsaved'
import { Button } from '../../components/controls/button'
import { ConfirmDialog } from '../../components/layout/dialog'
import { DropArea } from '../../components/files/drop-area'
import { EmptyState } from '../../components/layout/empty-state'
import { chooseFile } from '../../components/files/file-dialogs'
import { dateAndTime } from '../../components/data/format'
import { ItemList } from '../../components/data/item-list'
import { Loaded } from '../../components/feedback/loaded'
import { Screen } from '../../components/layout/screen'
import { metricNames } from '../results/run-list'
import { ExportModelDialog } from './export-dialog'
import { ModelView } from './model-view'
import { predictionsKey } from './predictions'
import './models.css'

function itemOf({ id, name, runId, createdAt, performance: { headline } }: ListedModel): {
  id: number
  name: string
  content: ReactNode
} {
  const content = (
    <>
      <p className="truncate">
        <strong>{name}</strong>
      </p>
      <p className="number">
        {metricNames[headline.metric]} {estimateText(headline)}
      </p>
      <p className="field-help truncate">
        {dateAndTime(createdAt)}
        {runId !== null && ` · run ${runId}`}
      </p>
    </>
  )
  return { id, name, content }
}

export function ModelsScreen(): ReactNode {
  const list = useCall('models.list', {})
  const [chosen, setChosen] = useState<number>()
  const [dialog, setDialog] = useState<'export' | 'delete' | null>(null)
  const models = list.data?.toSorted((a, b) => b.id - a.id) ?? []
  const model = models.find(({ id }) => id === chosen) ?? models.at(0)
  // Keep the current model selected when a newer model is added.
  if (model && model.id !== chosen && !list.isFetching) setChosen(model.id)
  const choose = async (id: number): Promise<void> => {
    if (id === model?.id || (await mayDiscard(predictionsKey))) setChosen(id)
  }
  const details = useCall('models.inspect', model ? { modelId: model.id } : null)
  const { mutate: remove } = useWork(async (id: number) => {
    if (await mayDiscard(predictionsKey)) await invoke('models.delete', { id })
  })
  const { mutate: bringIn } = useWork(async (dropped: string[] | null) => {
    for (const path of dropped ?? [await chooseFile('Import a model', 'Gyrus models', ['gyrus'])]) {
      if (!path) continue
      const { id } = await invoke('models.import', { path })
      await list.refetch()
      await choose(id)
    }
  })
  const close = (): void => setDialog(null)
  const actions = (
    <>
      {model && (
        <Button variant="quiet" icon={Trash2} onPress={() => setDialog('delete')}>
          Delete…
        </Button>
      )}
      <Button icon={Upload} onPress={() => bringIn(null)}>
        Import a model…
      </Button>
      {model && (
        <Button variant="primary" icon={Download} onPress={() => setDialog('export')}>
          Export…
        </Button>
      )}
    </>
  )
  const toStudy = (
    <Button variant="primary" onPress={() => goTo('study')}>
      Go to Study
    </Button>
  )
  return (
    <Screen title="Models" flush actions={actions}>
      <DropArea hint="Drop a model file" onDrop={bringIn}>
        <Loaded query={list}>
          {() =>
            model ? (
              <div className="split">
                <ItemList
                  label="Models"
                  width={236}
                  items={models.map(itemOf)}
                  value={model.id}
                  onChange={(id) => void choose(id)}
                />
                <div className="detail">
                  <Loaded query={details}>
                    {(data) => <ModelView key={model.id} listed={model} model={data} />}
                  </Loaded>
                </div>
              </div>
            ) : (
              <EmptyState icon={Boxes} title="No models yet" actions={toStudy}>
                Every finished run leaves its model here. To apply or validate one from another
                site, drop its .gyrus file here.
              </EmptyState>
            )
          }
        </Loaded>
      </DropArea>
      {model && dialog === 'export' && <ExportModelDialog model={model} onClose={close} />}
      {model && dialog === 'delete' && (
        <ConfirmDialog
          title={`Delete the model ${model.name}?`}
          action="Delete"
          destructive
          onConfirm={() => remove(model.id)}
          onClose={close}
        >
          It leaves this workspace. Files that you exported are not touched.
        </ConfirmDialog>
      )}
    </Screen>
  )
}
