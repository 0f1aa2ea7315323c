import { type ReactNode, useState } from 'react'
import {
  type TableImport as Settings,
  tableImport,
  type TablePreview,
} from '../../../../main/contract/table-import'
import { survivalColumns } from '../../../../main/contract/tables'
import { invoke } from '../../../api/invoke'
import { Button } from '../../../components/controls/button'
import { OptionalSelect, optionsOf, CommitOnBlurField } from '../../../components/controls/choices'
import { Disclosure } from '../../../components/layout/disclosure'
import { Facts } from '../../../components/data/facts'
import { LabelNamingField } from '../../../components/labels/label-naming'
import { Loading } from '../../../components/feedback/loaded'
import { Notes } from '../../../components/feedback/notes'
import { ErrorNotice } from '../../../components/feedback/notice'
import { formHandler, scrollOnlyHandler, Remedies } from '../../../components/remedies/scope'
import { SchemaFields } from '../../../components/schema-form'
import { schemaOf } from '../../../components/schema-form/schema'
import { Select } from '../../../components/controls/select'
import { Tabs } from '../../../components/layout/tabs'
import { Endpoints } from './endpoints'
import { ImportDialog, type ImportProps, useDestination } from './import-dialog'
import { KeyField } from './key-field'
import { MaskPlacementField } from './mask-placement-field'
import { TableColumns } from './table-columns'
import { useUncachedCall } from './use-uncached-call'

const schema = schemaOf(tableImport)
const moreOptions = [
  'decimal',
  'kind',
  'repeated',
  'keepEmptyMasks',
  'examSeparator',
  'patient',
  'patientSeparator',
  'matchOn',
  'replaceEdits',
]
const kinds = {
  manifest: 'Manifest of scans',
  clinical: 'Clinical table',
  features: 'Feature table',
}
const unmatchedOptions = [
  { id: 'add', label: 'Add them as new patients' },
  { id: 'skip', label: 'Leave them out' },
] as const

function factsOf({ kind, rowCount, patientCount, join }: TablePreview): Record<string, ReactNode> {
  return {
    'Read as': kinds[kind],
    Rows: rowCount,
    Patients: patientCount,
    // A new cohort has nobody to match.
    ...(join.matched + join.absent.length > 0 && {
      'Matched in the cohort': join.matched,
      'Only in the table': join.unmatched.length,
      'Only in the cohort': join.absent.length,
    }),
  }
}

export function TableImport({ path, onClose }: ImportProps): ReactNode {
  const [cohort, destination] = useDestination()
  const [start] = useState(tableImport.parse({ path }))
  const [settings, setSettings] = useState(start)
  const change = (part: Partial<Settings>): void => setSettings({ ...settings, ...part })
  const query = useUncachedCall('tables.preview', cohort ? { ...settings, cohort } : null)
  // Keep the last preview when a choice is refused, so that the choice can be undone.
  const [preview, setPreview] = useState<TablePreview>()
  if (query.data && query.data !== preview) setPreview(query.data)
  const sheets =
    useUncachedCall('tables.sheets', /\.xls[xm]$/i.test(path) ? { path } : null).data ?? []
  const isOpen = preview?.endpoints.some(({ questions }) => questions.length > 0)
  const disabledReason = !cohort
    ? 'Name the new cohort.'
    : query.isError
      ? 'Fix the problem that is reported above.'
      : query.isFetching
        ? 'Reading the table…'
        : isOpen
          ? 'Answer the question under Survival, or remove that endpoint.'
          : null
  const names = optionsOf(preview?.columns.map(({ name }) => name) ?? [])
  const recognised = (use: string): string | undefined =>
    preview?.columns.find((column) => column.use === use)?.name
  const options = (
    <div className="form-grid">
      <SchemaFields
        schema={schema}
        path={[]}
        value={settings}
        onChange={(all) => setSettings(all as Settings)}
        only={moreOptions}
      />
      <MaskPlacementField
        value={settings.maskPlacement}
        onChange={(maskPlacement) => change({ maskPlacement })}
      />
    </div>
  )
  return (
    <Remedies by={formHandler(schema, settings, setSettings)}>
      <Remedies by={scrollOnlyHandler(...Object.keys(survivalColumns.shape))}>
        <ImportDialog
          path={path}
          disabledReason={disabledReason}
          effects={query.isSuccess && !query.isFetching ? query.data.effects : undefined}
          hasAnswers={settings !== start}
          onImport={(yes) => invoke('tables.import', { ...settings, cohort, yes })}
          onClose={onClose}
        >
          {preview && <Facts facts={factsOf(preview)} />}
          <ErrorNotice
            error={query.error}
            action={
              <Button small onPress={() => void query.refetch()}>
                Read it again
              </Button>
            }
          />
          {preview && <Notes notes={[...preview.notes, ...(query.data?.effects.notes ?? [])]} />}
          <div className="form-grid">
            {destination}
            {sheets.length > 1 && (
              <Select
                label="Sheet"
                setting="sheet"
                options={optionsOf(sheets)}
                value={settings.sheet ?? sheets[0]}
                // The answers about one sheet's columns do not fit another's.
                onChange={(sheet) => setSettings({ ...start, keyPath: settings.keyPath, sheet })}
              />
            )}
            {preview ? (
              <>
                <Select
                  label="Column of patient ids"
                  setting="id"
                  options={names}
                  value={settings.id ?? recognised('id') ?? null}
                  onChange={(id) => change({ id })}
                />
                <OptionalSelect
                  label="Column of exams"
                  setting="exam"
                  none={(!settings.exam && recognised('exam')) || 'None'}
                  options={names}
                  value={settings.exam}
                  onChange={(exam) => change({ exam })}
                />
                {preview.join.unmatched.length > 0 &&
                  preview.join.matched + preview.join.absent.length > 0 && (
                    <Select
                      label="Ids that the cohort lacks"
                      setting="unmatched"
                      options={unmatchedOptions}
                      value={preview.unmatched}
                      onChange={(unmatched) => change({ unmatched })}
                    />
                  )}
                {preview.kind === 'manifest' && (
                  <LabelNamingField
                    none="Name them later"
                    value={settings.labels}
                    onChange={(labels) => change({ labels })}
                  />
                )}
              </>
            ) : (
              <CommitOnBlurField
                label="Column of patient ids"
                setting="id"
                placeholder="Recognised by its name"
                value={settings.id}
                onChange={(id) => change({ id })}
              />
            )}
            <KeyField value={settings.keyPath} onChange={(keyPath) => change({ keyPath })} />
          </div>
          {preview ? (
            <Tabs
              label="What the table holds"
              tabs={[
                {
                  id: 'columns',
                  holds: ['keep', 'skip', 'categories', 'numbers'],
                  label: `Columns (${preview.columns.length})`,
                  content: (
                    <TableColumns columns={preview.columns} settings={settings} onChange={change} />
                  ),
                },
                {
                  id: 'survival',
                  holds: Object.keys(survivalColumns.shape),
                  label: isOpen
                    ? 'Survival: needs an answer'
                    : `Survival (${preview.endpoints.length})`,
                  content: (
                    <Endpoints
                      preview={preview}
                      chosen={settings.endpoints}
                      onChange={(endpoints) => change({ endpoints })}
                    />
                  ),
                },
                { id: 'options', holds: moreOptions, label: 'More options', content: options },
              ]}
            />
          ) : query.isFetching ? (
            <Loading />
          ) : (
            <Disclosure title="More options" startsOpen>
              {options}
            </Disclosure>
          )}
        </ImportDialog>
      </Remedies>
    </Remedies>
  )
}
