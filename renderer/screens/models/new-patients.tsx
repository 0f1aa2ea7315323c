import { FileUp } from 'lucide-react'
import type { ReactNode } from 'react'
import { type Application, application } from '../../../main/contract/api/models'
import type { ModelDetails } from '../../../main/contract/model'
import { useCall, useWork } from '../../api/hooks'
import { Button } from '../../components/controls/button'
import { OptionalSelect } from '../../components/controls/choices'
import { Disclosure } from '../../components/layout/disclosure'
import { chooseFile, fileNameOf, tableExtensions } from '../../components/files/file-dialogs'
import { LabelNamingField } from '../../components/labels/label-naming'
import { ErrorNotice } from '../../components/feedback/notice'
import { SchemaFields } from '../../components/schema-form'
import { schemaOf } from '../../components/schema-form/schema'
import { Select } from '../../components/controls/select'
import { segmenterOption, useSegmenters } from '../../segmenting/segmenter-field'

const schema = schemaOf(application)
const reading = [
  'id',
  'site',
  'cache',
  'anyAlgorithm',
  'sequenceNames',
  'columnNames',
  'reading',
  'joinId',
]
const newSites = [
  { id: 'leave', label: 'Leave its features as they are' },
  { id: 'estimate', label: 'Estimate its effect from its own patients' },
] as const

interface NewPatientsProps {
  readonly model: ModelDetails
  readonly source: Application
  readonly onSource: (source: Application) => void
  readonly error: Error | null
  readonly children: ReactNode
}

export const isChosen = ({ inputPath, cohort }: Application): boolean =>
  inputPath !== undefined || cohort !== undefined

/** Which patients a model is given, and how they are read. `children` are the actions. */
export function NewPatients({
  model,
  source,
  onSource,
  error,
  children,
}: NewPatientsProps): ReactNode {
  const { data: cohorts = [] } = useCall('cohorts.list', {})
  const segmenters = useSegmenters()
  const change = (part: Partial<Application>): void => onSource({ ...source, ...part })
  const { mutate: choose } = useWork(async () => {
    const inputPath = await chooseFile(
      'Choose a manifest or a table of features',
      'Tables',
      tableExtensions,
    )
    if (inputPath) change({ inputPath, cohort: undefined })
  })
  const joined = source.joinPaths.at(0)
  const { mutate: chooseJoined } = useWork(async () => {
    if (joined) return change({ joinPaths: [] })
    const path = await chooseFile('Choose a table with more columns', 'Tables', tableExtensions)
    if (path) change({ joinPaths: [path] })
  })
  return (
    <>
      <div className="row wrap">
        {cohorts.length > 0 && (
          <>
            <Select
              label="Cohort of new patients"
              hideLabel
              width={240}
              placeholder="Choose a cohort…"
              options={cohorts.map(({ id, name, patients }) => ({
                id,
                label: `${name} (${patients})`,
              }))}
              value={source.cohort ?? null}
              onChange={(cohort) => change({ cohort, inputPath: undefined, joinPaths: [] })}
            />
            <span className="muted">or</span>
          </>
        )}
        <Button icon={FileUp} onPress={() => choose()}>
          {source.inputPath ? fileNameOf(source.inputPath) : 'A manifest or feature table…'}
        </Button>
        {source.inputPath && (
          <Button variant="quiet" data-setting="joinPaths" onPress={() => chooseJoined()}>
            {joined ? `Remove ${fileNameOf(joined)}` : 'Join another table…'}
          </Button>
        )}
        <span className="grow" />
        {children}
      </div>
      <ErrorNotice error={error} />
      <Disclosure
        holds={['labels', 'segmenter', 'newSite', ...reading]}
        title="How to read them"
        summary="Label names, sequences, sites, columns"
      >
        <div className="form-grid">
          {model.readsImages && (
            <LabelNamingField
              none="As in the model's study"
              value={source.labels}
              onChange={(labels) => change({ labels })}
            />
          )}
          {model.readsImages && (
            <OptionalSelect
              label="Segment scans with no mask by"
              setting="segmenter"
              none="As in the model's study"
              options={segmenters.map(segmenterOption)}
              value={source.segmenter}
              onChange={(segmenter) => change({ segmenter })}
            />
          )}
          {model.sites.length > 0 && (
            <OptionalSelect
              label="A site that the model never saw"
              setting="newSite"
              none="As in the model's study"
              options={newSites}
              value={source.newSite}
              onChange={(newSite) => change({ newSite })}
            />
          )}
          <SchemaFields
            schema={schema}
            path={[]}
            only={reading}
            value={source}
            onChange={(all) => onSource(all as Application)}
          />
        </div>
      </Disclosure>
    </>
  )
}
