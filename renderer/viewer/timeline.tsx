import type { ReactNode } from 'react'
import { Button as Pressable } from 'react-aria-components'
import type { Exam } from '../../main/contract/cohort'
import type { ViewedExam } from '../../main/contract/viewing'
import { voxelVolumeMm3 } from '../../main/engine/image/volume'
import { useCall } from '../api/hooks'
import { Dialog } from '../components/layout/dialog'
import { millilitres } from '../components/data/format'
import { Loaded } from '../components/feedback/loaded'
import { Thumbnail } from '../components/data/thumbnail'

/** A label's volume in the main reader's mask. Null if the exam has no mask. */
function volumeMm3Of({ segmentations }: Exam, name: string): number | null {
  const summary = segmentations.at(0)?.summary
  if (!summary) return null
  const voxels = summary.labels.find((label) => label.name === name)?.voxelCount ?? 0
  return voxels * voxelVolumeMm3(summary.grid)
}

function changeText(now: number | null, first: number | null): string {
  if (now === null || !first) return ''
  const percent = Math.round(100 * (now / first - 1))
  return `${percent < 0 ? '−' : '+'}${Math.abs(percent)}%`
}

interface VisitProps {
  readonly exam: Exam
  readonly exams: readonly Exam[]
  readonly sequence: string
  readonly isShown: boolean
  readonly onOpen: () => void
}

function Visit({ exam, exams, sequence, isShown, onOpen }: VisitProps): ReactNode {
  const [first] = exams
  const labelsOf = ({ segmentations }: Exam): Exam['segmentations'][number]['summary']['labels'] =>
    segmentations.at(0)?.summary.labels ?? []
  const names = [...new Set(exams.flatMap(labelsOf).map(({ name }) => name))]
  const row = {
    examId: exam.id,
    sequences: exam.scans.map((scan) => scan.sequence),
    inputsKey: [...exam.scans, ...exam.segmentations].map(({ key }) => key).join(),
    labels: [],
  }
  return (
    <Pressable className="panel visit stack tight" aria-current={isShown} onPress={onOpen}>
      <strong>{exam.name}</strong>
      {exam.scans.length > 0 ? <Thumbnail row={row} sequence={sequence} /> : 'No scans'}
      {exam.segmentations.length === 0 && <span className="muted">No mask</span>}
      {names.map((name) => {
        const volumeMm3 = volumeMm3Of(exam, name)
        return (
          volumeMm3 !== null && (
            <span key={name} className="row tight number">
              <span className="grow truncate">{name}</span>
              {millilitres(volumeMm3)}
              <span className="muted visit-change">
                {exam !== first && changeText(volumeMm3, volumeMm3Of(first, name))}
              </span>
            </span>
          )
        )
      })}
    </Pressable>
  )
}

interface TimelineProps {
  readonly viewed: ViewedExam
  readonly sequence: string
  readonly onOpen: (examId: number) => void
  readonly onClose: () => void
}

/** A patient's visits side by side, in order. */
export function Timeline({ viewed, sequence, onOpen, onClose }: TimelineProps): ReactNode {
  const { id, code } = viewed.patient
  const query = useCall('cohorts.patient', { patientId: id })
  const width = Math.min(1100, 48 + 252 * viewed.exams.length)
  return (
    <Dialog title={`The visits of ${code}`} width={width} onClose={onClose}>
      <Loaded query={query}>
        {({ exams }) => (
          <div className="timeline">
            {exams.map((exam) => (
              <Visit
                key={exam.id}
                exam={exam}
                exams={exams}
                sequence={sequence}
                isShown={exam.id === viewed.exam.id}
                onOpen={() => {
                  onClose()
                  onOpen(exam.id)
                }}
              />
            ))}
          </div>
        )}
      </Loaded>
      <p className="field-help">
        Each picture is that visit's slice with most labels. Changes are from the first visit.
        Choose a visit to open it.
      </p>
    </Dialog>
  )
}
