import { type ReactNode, useState } from 'react'
import type { ListedModel } from '../../../main/contract/model'
import { useWork } from '../../api/hooks'
import { invoke } from '../../api/invoke'
import { ConfirmDialog } from '../../components/layout/dialog'
import { Checkbox } from '../../components/controls/fields'
import { chooseSavePath } from '../../components/files/file-dialogs'
import { Notes } from '../../components/feedback/notes'
import { Notice } from '../../components/feedback/notice'
import { Select } from '../../components/controls/select'
import { showDone } from '../../components/feedback/toasts'

const formats = [
  {
    id: 'gyrus',
    label: 'Gyrus model file',
    help: 'The image recipe and the fitted model, for another site to apply or validate.',
  },
  {
    id: 'onnx',
    label: 'ONNX',
    help: 'The fitted model alone, for other software. It takes features, not scans.',
  },
] as const

export function ExportModelDialog({
  model,
  onClose,
}: {
  model: ListedModel
  onClose: () => void
}): ReactNode {
  const [format, setFormat] = useState<(typeof formats)[number]['id']>('gyrus')
  const [includeTrainingRows, setIncluded] = useState(false)
  const { mutate } = useWork(async () => {
    const outPath = await chooseSavePath('Export the model', model.name, format)
    if (!outPath) return
    await invoke('models.export', { modelId: model.id, outPath, format, includeTrainingRows })
    showDone(`Exported ${outPath}.`)
  })
  return (
    <ConfirmDialog
      title={`Export ${model.name}`}
      action="Export…"
      isDisabled={model.holdsTrainingRows && !includeTrainingRows}
      onConfirm={mutate}
      onClose={onClose}
    >
      <Select
        label="Format"
        options={formats}
        value={format}
        onChange={setFormat}
        help={formats.find(({ id }) => id === format)?.help}
      />
      <Notes tone="warning" notes={model.notice ? [model.notice] : []} />
      {model.holdsTrainingRows ? (
        <>
          <Notice tone="warning">
            This kind of model consists of its training patients' feature values and outcomes.
            Whoever gets the file gets those.
          </Notice>
          <Checkbox isSelected={includeTrainingRows} onChange={setIncluded}>
            Export it with the training rows
          </Checkbox>
        </>
      ) : (
        <p className="muted">The file holds no patient's id or row.</p>
      )}
    </ConfirmDialog>
  )
}
