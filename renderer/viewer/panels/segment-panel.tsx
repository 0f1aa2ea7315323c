import { Brain, Pencil, UserPlus, WandSparkles } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { ListBox, ListBoxItem } from 'react-aria-components'
import type { StoredSegmentation } from '../../../main/contract/cohort'
import { refresh, useWork } from '../../api/hooks'
import { invoke } from '../../api/invoke'
import { Badge } from '../../components/data/badge'
import { Button } from '../../components/controls/button'
import { dateAndTime } from '../../components/data/format'
import { SegmentDialog, segmentExams, type SegmentRequest } from '../../segmenting/segment-dialog'
import { useEditor } from '../editing/editor'
import { editBrain, editShown, startEmptyMask } from '../editing/sessions'
import { shownVersion } from '../scene'
import { setView, useView, whileBusy } from '../view'
import { EditPanel, ownerOf } from './edit-panel'
import { NameDialog } from './name-dialog'
import type { PanelProps } from './panel-props'

const origins = { import: 'Imported', edit: 'Edited', automatic: 'Automatic' }

function Versions({ viewed }: PanelProps): ReactNode {
  const shown = shownVersion(viewed, useView())
  const { segmentations, brainMask } = viewed.exam
  const inUse = (id: number): boolean => [segmentations.at(0)?.id, brainMask?.id].includes(id)
  const { mutate: run, isPending } = useWork((action: () => Promise<void>) => action())
  const [naming, setNaming] = useState(false)
  const [segmenting, setSegmenting] = useState(false)
  const segment = async (request: SegmentRequest): Promise<void> => {
    const examId = viewed.exam.id
    const { reader } = await whileBusy('Segmenting', () =>
      segmentExams({ ...request, cohort: viewed.cohort.id, examIds: [examId] }),
    )
    const { exam } = await invoke('viewing.exam', { examId })
    const made = exam.segmentations.find((mask) => mask.reader === reader)
    await refresh()
    if (made && useView.getState().examId === examId)
      setView({ segmentationId: made.id, overlays: null, labelsShown: true, cursorMm: null })
  }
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
        {origins[version.origin]} {dateAndTime(version.createdAt)}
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
        <Button icon={WandSparkles} isDisabled={isPending} onPress={() => setSegmenting(true)}>
          Segment automatically…
        </Button>
        <Button icon={UserPlus} onPress={() => setNaming(true)}>
          Segment as a new reader…
        </Button>
        <Button icon={Brain} isPending={isPending} onPress={() => run(() => editBrain(viewed))}>
          Correct the brain mask
        </Button>
      </section>
      {segmenting && (
        <SegmentDialog
          title={`Segment ${viewed.patient.code}`}
          sequences={viewed.exam.scans.map(({ sequence }) => sequence)}
          onSegment={(request) => run(() => segment(request))}
          onClose={() => setSegmenting(false)}
        />
      )}
      {naming && (
        <NameDialog
          title="Segment as a new reader"
          label="Reader"
          action="Start"
          help="Starts from an empty mask, blind to the other readers’."
          taken={segmentations.map(({ reader }) => reader)}
          onConfirm={(reader) => startEmptyMask(viewed, reader)}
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
