import { KeyRound } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { InputError } from '../../../../main/contract/errors'
import {
  type TableImport as Settings,
  tableImport,
  type TablePreview,
} from '../../../../main/contract/table-import'
import { useWork } from '../../../api/hooks'
import { invoke } from '../../../api/invoke'
import { useNavigation } from '../../../app/navigation'
import { Button } from '../../../components/button'
import { OptionalSelect, optionsOf, SettledText } from '../../../components/choices'
import { Disclosure } from '../../../components/disclosure'
import { Facts } from '../../../components/facts'
import { chooseFile, fileNameOf, tableExtensions } from '../../../components/file-dialogs'
import { counted } from '../../../components/format'
import { LabelNamingField } from '../../../components/label-naming'
import { Loading } from '../../../components/loaded'
import { Notes } from '../../../components/notes'
import { ErrorNotice } from '../../../components/notice'
import { SchemaFields } from '../../../components/schema-form'
import { schemaOf } from '../../../components/schema-form/schema'
import { Select } from '../../../components/select'
import { Tabs } from '../../../components/tabs'
import { showDone, showError } from '../../../components/toasts'
import { Endpoints } from './endpoints'
import { changesText, ImportDialog, type ImportProps, useDestination } from './import-dialog'
import { TableColumns } from './table-columns'
import { useReading } from './use-reading'

const schema = schemaOf(tableImport)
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
    'Matched in the cohort': join.matched,
    'Only in the table': join.unmatched.length,
    'Only in the cohort': join.absent.length,
  }
}

export function TableImport({ path, onClose }: ImportProps): ReactNode {
  const [cohort, destination] = useDestination()
  const [settings, setSettings] = useState(tableImport.parse({ path }))
  const change = (part: Partial<Settings>): void => setSettings({ ...settings, ...part })
  const query = useReading('tables.preview', cohort ? { ...settings, cohort } : null)
  // A choice that the table refuses leaves the last preview in place, so that it can be undone.
  const [preview, setPreview] = useState<TablePreview>()
  if (query.data && query.data !== preview) setPreview(query.data)
  const work = useWork(
    async () => {
      const {
        cohort: into,
        changes,
        failures,
      } = await invoke('tables.import', { ...settings, cohort })
      useNavigation.setState({ cohortId: into.id })
      showDone(changesText(changes))
      if (failures.length > 0)
        showError(
          new InputError(
            `${counted(failures.length, 'exam')} could not be read. Jobs lists each with its cause: mend the files and import again.`,
          ),
        )
      onClose()
    },
    { inlineError: true },
  )
  const { mutate: chooseKey } = useWork(async () =>
    change({ keyPath: await chooseFile('Choose the pseudonym key', 'Tables', tableExtensions) }),
  )
  const isOpen = preview?.endpoints.some(({ questions }) => questions.length > 0)
  const hindrance = !cohort
    ? 'Name the new cohort.'
    : query.isError
      ? 'Mend what is reported above.'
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
        only={['sheet', 'decimal', 'kind', 'repeated', 'examSeparator', 'matchOn', 'replaceEdits']}
      />
      <div className="field">
        <Button icon={KeyRound} onPress={() => chooseKey()}>
          {settings.keyPath ? fileNameOf(settings.keyPath) : 'Pseudonym key…'}
        </Button>
        <span className="field-help">{schema.properties?.keyPath.description}</span>
      </div>
    </div>
  )
  return (
    <ImportDialog path={path} hindrance={hindrance} work={work} onClose={onClose}>
      {preview && <Facts facts={factsOf(preview)} />}
      <ErrorNotice
        error={query.error}
        action={
          <Button small onPress={() => void query.refetch()}>
            Read it again
          </Button>
        }
      />
      {preview && <Notes notes={preview.notes} />}
      <div className="form-grid">
        {destination}
        {preview ? (
          <>
            <Select
              label="Column of patient ids"
              options={names}
              value={settings.id ?? recognised('id') ?? null}
              onChange={(id) => change({ id })}
            />
            <OptionalSelect
              label="Column of exams"
              none={(!settings.exam && recognised('exam')) || 'None'}
              options={names}
              value={settings.exam}
              onChange={(exam) => change({ exam })}
            />
            {preview.join.unmatched.length > 0 &&
              preview.join.matched + preview.join.absent.length > 0 && (
                <Select
                  label="Ids that the cohort lacks"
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
          <SettledText
            label="Column of patient ids"
            placeholder="Recognised by its name"
            value={settings.id}
            onChange={(id) => change({ id })}
          />
        )}
      </div>
      {preview ? (
        <Tabs
          label="What the table holds"
          tabs={[
            {
              id: 'columns',
              label: `Columns (${preview.columns.length})`,
              content: (
                <TableColumns columns={preview.columns} settings={settings} onChange={change} />
              ),
            },
            {
              id: 'survival',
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
            { id: 'options', label: 'More options', content: options },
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
  )
}
