import { Pencil, ScanEye, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Button as Pressable } from 'react-aria-components'
import { type Edit, type Exam, type Patient } from '../../../main/contract/cohort'
import type { CohortListing, PatientRow } from '../../../main/contract/cohort-listing'
import { mainEndpoint } from '../../../main/contract/table-import'
import { voxelVolumeMm3 } from '../../../main/engine/image/volume'
import { useAction, useCall } from '../../api/hooks'
import { openViewer } from '../../app/navigation'
import { Badge } from '../../components/data/badge'
import { Button, IconButton } from '../../components/controls/button'
import { dateAndTime, figure, millilitres } from '../../components/data/format'
import { LabelName } from '../../components/labels/label-name'
import { Loaded } from '../../components/feedback/loaded'
import { Notice } from '../../components/feedback/notice'
import { Select } from '../../components/controls/select'
import { survivalText } from './columns'
import { type Editable, EditDialog } from './edit-dialog'

function valueText(value: Edit['after'] | undefined): string {
  if (value === null || value === undefined) return '–'
  return typeof value === 'object' ? survivalText(value) : String(value)
}

function ExamDetails({ exam: { id, name, scans, segmentations } }: { exam: Exam }): ReactNode {
  return (
    <section className="stack tight">
      <div className="row">
        <h3 className="eyebrow grow">Exam: {name}</h3>
        {scans.length > 0 && (
          <Button
            small
            icon={ScanEye}
            onPress={() =>
              openViewer({ subject: { examId: id }, mend: segmentations.length === 0 })
            }
          >
            {segmentations.length > 0 ? 'View' : 'Segment'}
          </Button>
        )}
      </div>
      {scans.map(({ sequence, summary: { grid, frames } }) => (
        <div key={sequence} className="row">
          <Badge>{sequence}</Badge>
          <span className="muted number">
            {grid.size.join(' × ')}, {grid.spacingMm.map((mm) => figure(mm, 2)).join(' × ')} mm
            {frames > 1 && `, ${frames} frames`}
          </span>
        </div>
      ))}
      {segmentations.map(({ reader, version, summary, origin, accepted }) => (
        <div key={reader}>
          <p className="field-help">
            Mask{reader && ` by ${reader}`}, version {version}
            {origin === 'automatic' && (accepted ? ', automatic and accepted' : ', automatic')}
          </p>
          {summary.labels.map((label) => (
            <div key={label.value} className="row">
              <LabelName label={label} />
              <span className="muted number">
                {millilitres(label.voxelCount * voxelVolumeMm3(summary.grid))}
              </span>
            </div>
          ))}
        </div>
      ))}
    </section>
  )
}

function Values({ listing, patient }: { listing: CohortListing; patient: Patient }): ReactNode {
  const [edited, setEdited] = useState<Editable>()
  const [examId, setExamId] = useState<number>()
  const { exams } = patient
  const exam = exams.length > 1 ? (exams.find(({ id }) => id === examId) ?? exams[0]) : undefined
  const { variables, survival } = exam ?? patient
  const endpoints = listing.endpoints.length > 0 ? listing.endpoints : [mainEndpoint]
  const all: Editable[] = [
    ...endpoints.map((name) => ({ name, type: 'survival' as const })),
    ...listing.variables,
  ]
  return (
    <section>
      <div className="row">
        <h3 className="eyebrow grow">Clinical</h3>
        {exam && (
          <Select
            hideLabel
            label="Values of the exam"
            width={150}
            options={exams.map(({ id, name }) => ({ id, label: name }))}
            value={exam.id}
            onChange={setExamId}
          />
        )}
      </div>
      {all.map((field) => (
        <Pressable
          key={`${field.type} ${field.name}`}
          className="patient-value row"
          onPress={() => setEdited(field)}
        >
          <span className="muted whole">
            {field.type === 'survival' ? `Survival: ${field.name}` : field.name}
          </span>
          <span className="grow whole">
            {valueText((field.type === 'survival' ? survival : variables).get(field.name))}
          </span>
          <Pencil size={12} className="muted" />
        </Pressable>
      ))}
      {edited && (
        <EditDialog
          listing={listing}
          patient={patient}
          edited={edited}
          exam={exam}
          onClose={() => setEdited(undefined)}
        />
      )}
    </section>
  )
}

function History({ patient: { id: patientId, exams } }: { patient: Patient }): ReactNode {
  const { data: edits = [] } = useCall('cohorts.history', { patientId })
  return (
    <section className="stack tight selectable">
      <h3 className="eyebrow">History</h3>
      {edits.length === 0 && <p className="muted">No value has changed since it was imported.</p>}
      {edits.map(({ examId, name, before, after, origin, reason, createdAt }, at) => (
        <div key={at}>
          {name}: {valueText(before)} → {valueText(after)}
          <p className="field-help">
            {[
              exams.length > 1 && (exams.find(({ id }) => id === examId)?.name ?? 'every exam'),
              dateAndTime(createdAt),
              origin === 'edit' ? 'by hand' : 'by a table',
              reason,
            ]
              .filter(Boolean)
              .join(' · ')}
          </p>
        </div>
      ))}
    </section>
  )
}

export function PatientDetails({
  listing,
  row,
  onClose,
}: {
  listing: CohortListing
  row: PatientRow
  onClose: () => void
}): ReactNode {
  const query = useCall('cohorts.patient', { patientId: row.id })
  const exclude = useAction('cohorts.exclude')
  const include = (
    <Button
      small
      onPress={() => exclude.mutate({ cohort: listing.id, patientIds: [row.id], reason: null })}
    >
      Include
    </Button>
  )
  return (
    <aside className="side-pane stack" aria-label="Patient details">
      <div className="row">
        <h2 className="grow selectable">{row.code}</h2>
        <IconButton small icon={X} label="Close the details" shortcut="Esc" onPress={onClose} />
      </div>
      {row.exclusion !== null && (
        <Notice tone="warning" action={include}>
          Excluded: {row.exclusion}
        </Notice>
      )}
      <Loaded query={query}>
        {(patient) => (
          <>
            {patient.exams.map((exam) => (
              <ExamDetails key={exam.id} exam={exam} />
            ))}
            <Values listing={listing} patient={patient} />
            <History patient={patient} />
          </>
        )}
      </Loaded>
    </aside>
  )
}
