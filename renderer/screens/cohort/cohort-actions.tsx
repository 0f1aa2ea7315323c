import { ChevronDown, Download } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { dicomNamesPatientNote } from '../../../main/contract/api/imaging'
import type { CohortContents, CohortListing } from '../../../main/contract/cohort-listing'
import { someOf } from '../../../main/contract/messages'
import { useCall, useWork } from '../../api/hooks'
import { invoke } from '../../api/invoke'
import { invokeBatch } from '../../api/tasks'
import { Button } from '../../components/controls/button'
import { ConfirmDialog } from '../../components/layout/dialog'
import { Checkbox } from '../../components/controls/fields'
import { chooseSavePath } from '../../components/files/file-dialogs'
import { counted } from '../../components/data/format'
import { Menu } from '../../components/controls/menu'
import { Select } from '../../components/controls/select'
import { Notice } from '../../components/feedback/notice'
import { showOutcome } from '../../components/feedback/show-outcome'
import { showDone } from '../../components/feedback/toasts'
import { SegmentingMenu } from '../../segmenting/segmenting-menu'
import { CareDialog } from './care-dialog'
import { DeleteCohortDialog, DeleteDataDialog } from './delete-dialogs'
import { LabelsDialog } from './labels-dialog'
import { RenameDialog, VariableDialog } from './naming-dialogs'

const formats = [
  { id: 'csv', label: 'The table, as CSV' },
  { id: 'xlsx', label: 'The table, as an Excel workbook' },
  {
    id: 'seg.nrrd',
    label: 'The masks, for 3D Slicer (.seg.nrrd)',
    help: 'Keeps names and overlaps.',
  },
  { id: 'nii.gz', label: 'The masks, as NIfTI' },
  { id: 'dicom-seg', label: 'The masks, for a PACS (DICOM SEG)' },
  { id: 'rtstruct', label: 'The masks, for treatment planning (RTSTRUCT)' },
] as const

function ExportDialog({
  listing,
  onClose,
}: {
  listing: CohortListing
  onClose: () => void
}): ReactNode {
  const [format, setFormat] = useState<(typeof formats)[number]['id']>('csv')
  const [excluded, setExcluded] = useState(false)
  const [replace, setReplace] = useState(false)
  const isTable = format === 'csv' || format === 'xlsx'
  const isDicom = format === 'dicom-seg' || format === 'rtstruct'
  const { data: exams = [] } = useCall('viewing.review', isTable ? null : { cohort: listing.id })
  const unsaved = exams.filter(({ hasDraft, exclusion }) => hasDraft && exclusion === null)
  const { mutate } = useWork(async () => {
    const cohort = listing.id
    const sourcePath = isDicom
      ? await invoke('shell.chooseFolder', { title: 'Choose the folder with the DICOM series' })
      : undefined
    if (sourcePath === null) return
    const path = await (isTable
      ? chooseSavePath('Export the cohort', listing.name, format)
      : invoke('shell.chooseFolder', { title: 'Choose a folder for the masks' }))
    if (!path) return
    if (isTable) {
      const rows = await invoke('cohorts.export', { cohort, path, excluded, replace: true })
      return showDone(`Exported ${counted(rows, 'row')} to ${path}.`)
    }
    const request = { cohort, path, format, sourcePath, replace }
    const { files, failures } = await invoke('cohorts.exportSegmentations', request)
    showOutcome(
      `Exported ${counted(files, 'mask')} to ${path}.`,
      'These were not written:',
      failures,
    )
  })
  return (
    <ConfirmDialog
      title={`Export ${listing.name}`}
      action="Export…"
      onConfirm={mutate}
      onClose={onClose}
    >
      <Select
        label="What"
        options={formats}
        value={format}
        onChange={setFormat}
        help="The whole cohort is exported. For fewer patients, save a subset first."
      />
      {unsaved.length > 0 && (
        <Notice tone="warning">
          These exams have unsaved edits, which will not be exported:{' '}
          {someOf(unsaved.map(({ subject }) => subject))}. Save the edits in the viewer first.
        </Notice>
      )}
      {isDicom && (
        <p>
          You will be asked for the folder with the DICOM series that the masks were drawn on, and
          then for a folder for the masks. {dicomNamesPatientNote}
        </p>
      )}
      {isTable ? (
        <Checkbox isSelected={excluded} onChange={setExcluded}>
          Include excluded patients, with their reasons
        </Checkbox>
      ) : (
        <Checkbox isSelected={replace} onChange={setReplace}>
          Write over the masks of an earlier export to that folder
        </Checkbox>
      )}
    </ConfirmDialog>
  )
}

function RemoveSubsetDialog({
  listing,
  onClose,
}: {
  listing: CohortListing
  onClose: () => void
}): ReactNode {
  const { mutate } = useWork(() => invoke('cohorts.removeSubset', { cohort: listing.id }))
  return (
    <ConfirmDialog
      title={`Remove the subset ${listing.name}?`}
      action="Remove"
      destructive
      onConfirm={mutate}
      onClose={onClose}
    >
      Its patients stay in their cohort.
    </ConfirmDialog>
  )
}

function DefaceDialog({
  listing,
  onClose,
}: {
  listing: CohortListing
  onClose: () => void
}): ReactNode {
  const { mutate } = useWork(async () => {
    const { answer, failures } = await invokeBatch('cohorts.deface', { cohort: listing.id })
    showOutcome(`Removed ${counted(answer, 'face')}.`, 'These scans may still show one:', failures)
  })
  return (
    <ConfirmDialog
      title={`Remove the faces from the scans of ${listing.name}?`}
      action="Remove faces"
      destructive
      onConfirm={mutate}
      onClose={onClose}
    >
      A face can be recognised from a scan of the head. This replaces the workspace's scans for
      good, and clears its cache. The brain, the masks and your source files are not changed.
      Earlier runs keep their results, but cannot be repeated on the old scans.
    </ConfirmDialog>
  )
}

const dialogs = {
  'Name the labels…': LabelsDialog,
  'Add a variable…': VariableDialog,
  'Delete a variable or a feature table…': DeleteDataDialog,
  'Rename…': RenameDialog,
  'Remove this subset…': RemoveSubsetDialog,
  'Remove faces…': DefaceDialog,
  'Delete this cohort…': DeleteCohortDialog,
  'Workspace care…': CareDialog,
}

export function CohortActions({ listing }: { listing: CohortListing & CohortContents }): ReactNode {
  const [shown, setShown] = useState<keyof typeof dialogs | 'export' | null>(null)
  const Shown = shown === 'export' ? ExportDialog : shown && dialogs[shown]
  const unsuited = listing.parentId === null ? 'Remove this subset…' : 'Delete this cohort…'
  const items = (Object.keys(dialogs) as (keyof typeof dialogs)[])
    .filter((label) => label !== unsuited)
    .map((label) => ({ label, onAction: () => setShown(label) }))
  return (
    <>
      <Menu items={items}>
        <Button variant="quiet">
          Manage <ChevronDown size={14} />
        </Button>
      </Menu>
      {listing.sequences.length > 0 && <SegmentingMenu cohort={listing.id} />}
      <Button icon={Download} onPress={() => setShown('export')}>
        Export…
      </Button>
      {Shown && <Shown listing={listing} onClose={() => setShown(null)} />}
    </>
  )
}
