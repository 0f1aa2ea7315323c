import { FolderSearch, Table2, Upload, Users } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { CohortListing } from '../../../main/contract/cohort-listing'
import { unnamedLabel } from '../../../main/rules/labels'
import { useCall, useWork } from '../../api/hooks'
import { invoke } from '../../api/invoke'
import { CohortSelect, useCohort } from '../../app/cohort-choice'
import { useNavigation } from '../../app/navigation'
import { Badge } from '../../components/data/badge'
import { Button } from '../../components/controls/button'
import { Dialog } from '../../components/layout/dialog'
import { DropArea } from '../../components/files/drop-area'
import { EmptyState } from '../../components/layout/empty-state'
import { chooseFile, tableExtensions } from '../../components/files/file-dialogs'
import { Loaded } from '../../components/feedback/loaded'
import { Notice } from '../../components/feedback/notice'
import { Screen } from '../../components/layout/screen'
import { CareDialog } from './care-dialog'
import { CohortActions } from './cohort-actions'
import './cohort.css'
import { FolderImport } from './import/folder-import'
import { TableImport } from './import/table-import'
import { LabelsDialog } from './labels-dialog'
import { Patients } from './patients'

const askImport = (importAsked: boolean): void => useNavigation.setState({ importAsked })
const isTable = (path: string): boolean =>
  [...tableExtensions, 'xls'].some((extension) => path.toLowerCase().endsWith(`.${extension}`))

const advice =
  'A folder may hold DICOM, or NIfTI in BraTS or BIDS style. A table may list scans (a manifest), clinical data or features. You see what was found before anything is stored.'

function UnnamedLabels({ listing }: { listing: CohortListing }): ReactNode {
  const [naming, setNaming] = useState(false)
  const unnamed = listing.labels
    .filter(({ name, value }) => name === unnamedLabel(value))
    .map(({ value }) => value)
  if (unnamed.length === 0) return null
  const action = (
    <Button small onPress={() => setNaming(true)}>
      Name the labels…
    </Button>
  )
  return (
    <div className="cohort-notice">
      <Notice action={action}>
        The masks hold values with no name: {unnamed.join(', ')}. Name them, and the viewer and
        reports will use those names.
      </Notice>
      {naming && <LabelsDialog listing={listing} onClose={() => setNaming(false)} />}
    </div>
  )
}

export function CohortScreen(): ReactNode {
  const cohort = useCohort()
  const listing = useCall('cohorts.listing', cohort ? { cohort: cohort.id } : null)
  const cohortCount = useCall('cohorts.list', {}).data?.length ?? 0
  const importAsked = useNavigation((state) => state.importAsked)
  const [waiting, setWaiting] = useState<string[]>([])
  const [caring, setCaring] = useState(false)
  const { mutate: choose } = useWork(async (dialog: () => Promise<string | null | undefined>) => {
    askImport(false)
    const path = await dialog()
    if (path) setWaiting([path])
  })
  const sources = (
    <>
      <Button
        variant="primary"
        icon={FolderSearch}
        onPress={() =>
          choose(() => invoke('shell.chooseFolder', { title: 'Choose a folder of scans' }))
        }
      >
        Folder of scans…
      </Button>
      <Button
        icon={Table2}
        onPress={() =>
          choose(() => chooseFile('Choose a manifest or a table', 'Tables', tableExtensions))
        }
      >
        Manifest or table…
      </Button>
    </>
  )
  const actions = (
    <>
      {listing.data ? (
        <CohortActions listing={listing.data} />
      ) : (
        <Button variant="quiet" onPress={() => setCaring(true)}>
          Workspace care…
        </Button>
      )}
      <Button variant="primary" icon={Upload} onPress={() => askImport(true)}>
        Import…
      </Button>
    </>
  )
  const path = waiting.at(0)
  const Import = path && isTable(path) ? TableImport : FolderImport
  return (
    <Screen
      title="Cohort"
      flush
      controls={
        <>
          {cohortCount > 1 ? (
            <CohortSelect />
          ) : (
            <span className="muted truncate">{cohort?.name}</span>
          )}
          {listing.data?.isPseudonymised && <Badge>Pseudonymised</Badge>}
        </>
      }
      actions={actions}
    >
      {/* Scans go first, so that a table dropped with them finds its patients. */}
      <DropArea
        hint="Drop a folder of scans, a manifest or a table"
        onDrop={(paths) =>
          setWaiting(paths.toSorted((a, b) => Number(isTable(a)) - Number(isTable(b))))
        }
      >
        {cohort === null || cohort?.patients === 0 ? (
          <EmptyState icon={Users} title="Drop a folder or a table here" actions={sources}>
            {advice}
          </EmptyState>
        ) : (
          <Loaded query={listing}>
            {(data) => (
              <>
                <UnnamedLabels listing={data} />
                <Patients key={data.id} listing={data} />
              </>
            )}
          </Loaded>
        )}
      </DropArea>
      {importAsked && (
        <Dialog title="Import" actions={sources} onClose={() => askImport(false)}>
          {advice}
        </Dialog>
      )}
      {path && (
        <Import
          key={path}
          path={path}
          onClose={() => setWaiting((paths) => paths.filter((other) => other !== path))}
        />
      )}
      {caring && <CareDialog onClose={() => setCaring(false)} />}
    </Screen>
  )
}
