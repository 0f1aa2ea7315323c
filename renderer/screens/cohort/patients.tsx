import { ListFilter, SearchX, X } from 'lucide-react'
import { type ReactNode, useMemo, useRef, useState } from 'react'
import { Button as Chip } from 'react-aria-components'
import type { Condition } from '../../../main/contract/cohort-filter'
import type {
  CohortContents,
  CohortListing,
  PatientRow,
} from '../../../main/contract/cohort-listing'
import { InputError } from '../../../main/contract/errors'
import { filterRows } from '../../../main/rules/filter-cohort'
import { useAction } from '../../api/hooks'
import { openViewer } from '../../app/navigation'
import { Button, Hint } from '../../components/controls/button'
import { DataTable } from '../../components/data/data-table'
import { EmptyState } from '../../components/layout/empty-state'
import { SearchField } from '../../components/controls/fields'
import { counted } from '../../components/data/format'
import { Menu } from '../../components/controls/menu'
import { Segmented } from '../../components/controls/segmented'
import { useKeys } from '../../components/controls/use-keys'
import { columnsOf } from './columns'
import { DeletePatientsDialog } from './delete-dialogs'
import { conditionText, FilterDialog } from './filter-dialog'
import { ExcludeDialog, SubsetDialog } from './naming-dialogs'
import { PatientDetails } from './patient-details'

const shows = ['All', 'Included', 'Excluded'] as const

function open({ exams }: PatientRow, rows: readonly PatientRow[]): void {
  const viewable = (all: PatientRow['exams']): number[] =>
    all.filter(({ sequences }) => sequences.length > 0).map(({ id }) => id)
  const examId = viewable(exams).at(0)
  if (examId !== undefined)
    openViewer({ subject: { examId }, examIds: rows.flatMap((row) => viewable(row.exams)) })
}

/**
 * The rows that match a filter. None match if an import or a deletion removed the filter's column.
 */
function matchingRows(listing: CohortListing, filter: readonly Condition[]): PatientRow[] {
  try {
    return filterRows(listing, filter)
  } catch (error) {
    if (error instanceof InputError) return []
    throw error
  }
}

export function Patients({ listing }: { listing: CohortListing & CohortContents }): ReactNode {
  const [search, setSearch] = useState('')
  const [filter, setFilter] = useState<Condition[]>([])
  const [show, setShow] = useState<(typeof shows)[number]>('All')
  const [picked, setPicked] = useState<number[]>([])
  const [dialog, setDialog] = useState<'filter' | 'exclude' | 'subset' | 'delete' | null>(null)
  const toolbar = useRef<HTMLDivElement>(null)
  const exclude = useAction('cohorts.exclude')
  const columns = useMemo(() => columnsOf(listing), [listing])
  const texts = useMemo(
    () =>
      new Map(
        listing.rows.map(({ id, code, values, exclusion }) => [
          id,
          [code, exclusion, ...values].join('\n').toLowerCase(),
        ]),
      ),
    [listing],
  )
  const rows = useMemo(() => {
    const words = search.toLowerCase().split(/\s+/)
    return matchingRows(listing, filter).filter(
      ({ id, exclusion }) =>
        (show === 'All' || (exclusion === null) === (show === 'Included')) &&
        words.every((word) => texts.get(id)?.includes(word)),
    )
  }, [listing, texts, filter, search, show])
  // Actions must not affect patients that the filter hides.
  const selected = useMemo(() => {
    const shown = new Set(rows.map(({ id }) => id))
    return picked.filter((id) => shown.has(id))
  }, [rows, picked])
  const current = rows.find(({ id }) => id === selected.at(-1))
  const include = (): void =>
    exclude.mutate({ cohort: listing.id, patientIds: selected, reason: null })
  const close = (): void => setDialog(null)
  const find = (): void => toolbar.current?.querySelector('input')?.focus()
  useKeys({
    '/': find,
    'Ctrl+F': find,
    F: () => setDialog('filter'),
    ...(current && {
      X: () => setDialog('exclude'),
      I: include,
      Delete: () => setDialog('delete'),
      Escape: () => setPicked([]),
    }),
  })
  const clear = (): void => {
    setSearch('')
    setFilter([])
    setShow('All')
  }
  const subset = selected.length > 1 ? selected : rows.map(({ id }) => id)
  const all = counted(listing.rows.length, 'patient')
  return (
    <>
      <div ref={toolbar} className="toolbar row">
        <SearchField label="Search patients" value={search} onChange={setSearch} />
        <Segmented
          label="Show"
          options={shows.map((id) => ({ id, label: id }))}
          value={show}
          onChange={setShow}
        />
        <Hint label="Add a filter" shortcut="F">
          <Button icon={ListFilter} variant="quiet" onPress={() => setDialog('filter')}>
            Filter
          </Button>
        </Hint>
        {filter.map((condition, at) => (
          <Chip
            key={at}
            className="chip"
            aria-label={`Remove the filter ${conditionText(condition)}`}
            onPress={() => setFilter(filter.toSpliced(at, 1))}
          >
            {conditionText(condition)} <X size={11} />
          </Chip>
        ))}
        <span className="grow" />
        <span className="muted number" role="status">
          {rows.length < listing.rows.length
            ? `${rows.length.toLocaleString('en-GB')} of ${all}`
            : all}
        </span>
        {subset.length > 0 && subset.length < listing.rows.length && (
          <Button onPress={() => setDialog('subset')}>Save as subset…</Button>
        )}
        {current && (
          <Menu
            items={[
              { label: 'Exclude from studies… (X)', onAction: () => setDialog('exclude') },
              { label: 'Include again (I)', onAction: include },
              { label: 'Delete from the workspace… (Del)', onAction: () => setDialog('delete') },
            ]}
          >
            <Button>{selected.length.toLocaleString('en-GB')} selected…</Button>
          </Menu>
        )}
      </div>
      <div className="split">
        {rows.length > 0 ? (
          <DataTable
            label="Patients"
            multiple
            columns={columns}
            rows={rows}
            idOf={({ id }) => id}
            selected={selected}
            onSelect={setPicked}
            onOpen={open}
          />
        ) : (
          <EmptyState
            icon={SearchX}
            title="No patient matches"
            actions={<Button onPress={clear}>Show everyone</Button>}
          >
            Change the search or remove a filter.
          </EmptyState>
        )}
        {current && (
          <PatientDetails listing={listing} row={current} onClose={() => setPicked([])} />
        )}
      </div>
      {dialog === 'filter' && (
        <FilterDialog
          listing={listing}
          onAdd={(condition) => setFilter([...filter, condition])}
          onClose={close}
        />
      )}
      {dialog === 'exclude' && (
        <ExcludeDialog cohort={listing.id} patientIds={selected} onClose={close} />
      )}
      {dialog === 'subset' && (
        <SubsetDialog cohort={listing.id} patientIds={subset} onClose={close} />
      )}
      {dialog === 'delete' && <DeletePatientsDialog patientIds={selected} onClose={close} />}
    </>
  )
}
