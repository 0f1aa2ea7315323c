import { ScanEye } from 'lucide-react'
import { type ReactNode, useMemo, useState } from 'react'
import type { StudyPreview } from '../../../main/contract/api/studies'
import type { CohortListing } from '../../../main/contract/cohort-listing'
import type { StudyCheck } from '../../../main/contract/run'
import type { Study } from '../../../main/contract/study'
import { featureNamer, matchesSearch } from '../../../main/report/figures/feature-names'
import { useAction } from '../../api/hooks'
import { openViewer } from '../../app/navigation'
import { Button } from '../../components/controls/button'
import { CellSelect } from '../../components/controls/choices'
import { type Column, DataTable } from '../../components/data/data-table'
import { Dialog } from '../../components/layout/dialog'
import { Facts } from '../../components/data/facts'
import { SearchField } from '../../components/controls/fields'
import { duration } from '../../components/data/format'
import { Notes } from '../../components/feedback/notes'
import { ErrorNotice } from '../../components/feedback/notice'

const columns: Column<StudyPreview['features'][number] & { readonly id: string }>[] = [
  { title: 'Feature', width: 300, grows: true, value: ({ name }) => name },
  { title: 'Value', width: 130, numeric: true, value: ({ value }) => value },
  { title: 'Id', width: 300, value: ({ id }) => id },
]

function Values({ preview, onClose }: { preview: StudyPreview; onClose: () => void }): ReactNode {
  const [search, setSearch] = useState('')
  const [selected, setSelected] = useState<string[]>([])
  const rows = useMemo(() => {
    const nameOf = featureNamer(
      preview.features.map(({ name }) => name),
      preview.recipe,
    )
    return preview.features.map(({ name: id, value }) => ({ id, name: nameOf(id), value }))
  }, [preview])
  return (
    <Dialog title={`Features of ${preview.subject}`} width={900} onClose={onClose}>
      <SearchField label="Search features" value={search} onChange={setSearch} />
      <div className="table-frame" style={{ height: '55vh' }}>
        <DataTable
          label="Features"
          columns={columns}
          rows={rows.filter((feature) => matchesSearch(search, feature))}
          idOf={({ id }) => id}
          selected={selected}
          onSelect={setSelected}
        />
      </div>
    </Dialog>
  )
}

interface PreviewProps {
  readonly study: Study
  readonly listing: CohortListing
  readonly check: StudyCheck
}

export function Preview({ study, listing, check }: PreviewProps): ReactNode {
  const [chosen, setChosen] = useState('')
  const [valuesShown, setValuesShown] = useState(false)
  const { mutate, data, error, variables, isPending } = useAction('studies.preview', {
    inlineError: true,
  })
  const leftOut = new Set(check.exclusions.map(({ patient }) => patient))
  const patients = listing.rows.filter(({ code, exams }) => !leftOut.has(code) && exams.length > 0)
  const patient = patients.find(({ code }) => code === chosen) ?? patients.at(0)
  if (!patient || study.measurements.length === 0) return null
  const request = { study, cohort: listing.id, patientId: patient.id }
  const isCurrent = JSON.stringify(variables) === JSON.stringify(request)
  const { preprocessing, regions, features } = study
  const sequence =
    study.sequenceNames.find((pair) => pair.study === check.sequences[0])?.cohort ??
    check.sequences[0]
  return (
    <section className="stack" aria-label="Preview">
      <h2 className="eyebrow">Try it on one patient</h2>
      <CellSelect
        label="Patient to preview"
        options={patients.map(({ code }) => ({ id: code, label: code }))}
        value={patient.code}
        onChange={setChosen}
      />
      <div className="row">
        <Button isPending={isPending} onPress={() => mutate(request)}>
          Measure
        </Button>
        <Button
          icon={ScanEye}
          onPress={() =>
            openViewer({
              subject: { patient: patient.code, cohort: listing.id },
              sequence,
              study: { preprocessing, regions, features },
            })
          }
        >
          See the regions
        </Button>
      </div>
      {isCurrent && <ErrorNotice error={error} />}
      {isCurrent && data && (
        <>
          <Facts
            facts={{
              Values: data.features.filter(({ value }) => value !== null).length,
              Missing: data.features.filter(({ value }) => value === null).length,
              'To measure everyone':
                data.cohortSeconds === null ? 'unknown' : `about ${duration(data.cohortSeconds)}`,
            }}
          />
          <p className="field-help">
            {data.cohortSeconds === null
              ? 'This patient was measured before, so there was nothing to time.'
              : 'Judged from this patient. Fitting the models takes time on top.'}
          </p>
          <Button onPress={() => setValuesShown(true)}>Show the values</Button>
          <Notes notes={data.notes} />
          {valuesShown && <Values preview={data} onClose={() => setValuesShown(false)} />}
        </>
      )}
    </section>
  )
}
