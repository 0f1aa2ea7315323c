import { Ellipsis } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { EditHeader } from '../../../main/contract/viewing'
import { freeValue } from '../../../main/engine/image/cohort-labels'
import { useWork } from '../../api/hooks'
import { Badge } from '../../components/data/badge'
import { Button, IconButton } from '../../components/controls/button'
import { ConfirmDialog } from '../../components/layout/dialog'
import { dateAndTime } from '../../components/data/format'
import { Menu } from '../../components/controls/menu'
import { Notice } from '../../components/feedback/notice'
import { activeLabel, setLabels, useEditor } from '../editing/editor'
import type { Session } from '../editing/session'
import { discardEdits, endSession, renameLabel, saveVersion } from '../editing/sessions'
import { useBusy } from '../view'
import { LabelList } from './label-list'
import { NameDialog } from './name-dialog'
import type { PanelProps } from './panel-props'
import { TidyActions } from './tidy-actions'
import { ToolOptions } from './tool-options'

export function ownerOf({ kind, reader }: Pick<EditHeader, 'kind' | 'reader'>): string {
  return kind === 'brain' ? 'Brain mask' : reader || 'Main reader'
}

export function EditPanel({
  viewed,
  scene,
  session,
}: PanelProps & { session: Session }): ReactNode {
  const editor = useEditor()
  const isBusy = useBusy((work) => work.length > 0)
  const { unsaved, restoredFrom } = editor
  const { header, segmentation } = session
  const { labels } = segmentation
  const label = activeLabel(editor)
  const [asking, setAsking] = useState<'add' | 'rename' | 'reader' | 'discard' | null>(null)
  const { mutate: run, isPending } = useWork((action: () => Promise<void>) => action())
  const onClose = (): void => setAsking(null)
  const naming = { label: 'Name', taken: labels.map(({ name }) => name), onClose }
  return (
    <>
      <section>
        <div className="row">
          <h2 className="eyebrow grow truncate">{ownerOf(header)}</h2>
          {unsaved && <Badge tone="warning">Draft</Badge>}
          {header.kind === 'tumour' && (
            <Menu
              items={[
                { label: 'Add a label…', onAction: () => setAsking('add') },
                { label: `Rename ${label?.name}…`, onAction: () => setAsking('rename') },
                { label: 'Save as another reader’s…', onAction: () => setAsking('reader') },
              ]}
            >
              <IconButton small icon={Ellipsis} label="More" />
            </Menu>
          )}
        </div>
        {restoredFrom && (
          <Notice>Your unsaved edits of {dateAndTime(restoredFrom)} were restored.</Notice>
        )}
        <LabelList segmentation={segmentation} />
        <div className="row">
          <Button
            variant="primary"
            isDisabled={!unsaved}
            isPending={isPending}
            onPress={() => run(() => saveVersion(session))}
          >
            Save version
          </Button>
          <Button onPress={unsaved ? () => setAsking('discard') : endSession}>
            {unsaved ? 'Discard…' : 'Stop editing'}
          </Button>
        </div>
        {scene.main.isByHeader && !isBusy && (
          <Notice tone="warning">
            {scene.main.name} could not be registered, and is placed by its header alone.
          </Notice>
        )}
      </section>
      <ToolOptions picture={scene.main} grid={segmentation.grid} />
      {label && <TidyActions session={session} label={label} cursorMm={scene.cursorMm} />}

      {asking === 'add' && (
        <NameDialog
          {...naming}
          title="Add a label"
          action="Add"
          onConfirm={(name) => {
            const value = freeValue(labels, name)
            setLabels(session, [...labels, { value, name, layer: 0 }], value)
          }}
        />
      )}
      {asking === 'rename' && label && (
        <NameDialog
          {...naming}
          title={`Rename ${label.name}`}
          action="Rename"
          help="The label is renamed in every mask of the cohort."
          onConfirm={(name) => run(() => renameLabel(viewed, label, name))}
        />
      )}
      {asking === 'reader' && (
        <NameDialog
          title="Save as another reader’s"
          label="Reader"
          action="Save"
          help="Studies go on using the main reader’s segmentation."
          onConfirm={(reader) => run(() => saveVersion(session, reader))}
          onClose={onClose}
        />
      )}
      {asking === 'discard' && (
        <ConfirmDialog
          title="Discard the edits?"
          action="Discard"
          destructive
          onConfirm={() => run(() => discardEdits(session.examId))}
          onClose={onClose}
        >
          All that was drawn since the last saved version will be lost.
        </ConfirmDialog>
      )}
    </>
  )
}
