import { Brain, Pencil, UserPlus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { ListBox, ListBoxItem } from 'react-aria-components'
import type { StoredSegmentation } from '../../../main/contract/cohort'
import { useWork } from '../../api/hooks'
import { Badge } from '../../components/badge'
import { Button } from '../../components/button'
import { dateAndTime } from '../../components/format'
import { useEditor } from '../editing/editor'
import { editBrain, editShown, startAfresh } from '../editing/sessions'
import { shownVersion } from '../scene'
import { setView, useView } from '../view'
import { EditPanel, ownerOf } from './edit-panel'
import { NameDialog } from './name-dialog'
import type { PanelProps } from './side-panel'

function Versions({ viewed }: PanelProps): ReactNode {
  const shown = shownVersion(viewed, useView())
  const { segmentations, brainMask } = viewed.exam
  const inUse = (id: number): boolean => [segmentations.at(0)?.id, brainMask?.id].includes(id)
  const { mutate: run, isPending } = useWork((action: () => Promise<void>) => action())
  const [naming, setNaming] = useState(false)
  const versionOf = (version: StoredSegmentation): ReactNode => (
    <ListBoxItem
      key={version.id}
      id={version.id}
      className="label-row"
      textValue={`${ownerOf(version)} ${version.version}`}
    >
      <span className="row">
        <span className="grow truncate">
          {ownerOf(version)}, v{version.version}
        </span>
        {inUse(version.id) && <Badge tone="success">In use</Badge>}
      </span>
      <span className="field-help">
        {version.origin === 'edit' ? 'Edited' : 'Imported'} {dateAndTime(version.createdAt)}
      </span>
    </ListBoxItem>
  )
  return (
    <>
      <section>
        <h2 className="eyebrow">Versions</h2>
        {viewed.versions.length > 0 ? (
          <ListBox
            aria-label="Versions"
            selectionMode="single"
            disallowEmptySelection
            selectedKeys={shown ? [shown.id] : []}
            onSelectionChange={([id]) =>
              setView({ segmentationId: Number(id), overlays: null, comparison: null })
            }
          >
            {viewed.versions.toReversed().map(versionOf)}
          </ListBox>
        ) : (
          <p className="muted">This exam has no segmentation yet.</p>
        )}
        <Button
          variant="primary"
          icon={Pencil}
          isDisabled={isPending}
          onPress={() => run(() => editShown(viewed))}
        >
          {shown ? 'Edit this version' : 'Start a segmentation'}
        </Button>
        <p className="field-help">
          Saving makes a new version. Earlier ones are kept, and any can be saved again as the
          newest.
        </p>
      </section>
      <section>
        <Button icon={UserPlus} onPress={() => setNaming(true)}>
          Segment as a new reader…
        </Button>
        <Button icon={Brain} isPending={isPending} onPress={() => run(() => editBrain(viewed))}>
          Correct the brain mask
        </Button>
      </section>
      {naming && (
        <NameDialog
          title="Segment as a new reader"
          label="Reader"
          action="Start"
          help="Starts from an empty mask, blind to the other readers’."
          taken={segmentations.map(({ reader }) => reader)}
          onConfirm={(reader) => startAfresh(viewed, reader)}
          onClose={() => setNaming(false)}
        />
      )}
    </>
  )
}

export function SegmentPanel(props: PanelProps): ReactNode {
  const session = useEditor(({ session }) => session)
  return session ? <EditPanel {...props} session={session} /> : <Versions {...props} />
}
