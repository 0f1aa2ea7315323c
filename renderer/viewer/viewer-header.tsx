import { ArrowLeft, Camera, ChevronLeft, ChevronRight, GalleryHorizontal } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { ViewedExam } from '../../main/contract/viewing'
import { planes } from '../../main/engine/image/orient'
import { closeViewer, openViewer } from '../app/navigation'
import { Badge } from '../components/data/badge'
import { IconButton } from '../components/controls/button'
import { Segmented } from '../components/controls/segmented'
import { Select } from '../components/controls/select'
import { useKeys } from '../components/controls/use-keys'
import { AcceptButton } from './accept-button'
import { planeNames } from './drawing/annotations'
import type { ViewerTarget } from './target'
import { Timeline } from './timeline'
import { useFetchAhead } from './use-fetch-ahead'
import { setView, showSequence, useView } from './view'

interface HeaderProps {
  readonly viewed: ViewedExam
  readonly target: ViewerTarget
  readonly onSavePicture: () => void
}

const maxSequenceButtons = 5

export function ViewerHeader({ viewed, target, onSavePicture }: HeaderProps): ReactNode {
  const { patient, exam, exams } = viewed
  const { sequence, layout, plane } = useView()
  const { examIds = [], study } = target
  const [showsTimeline, setShowsTimeline] = useState(false)
  const place = examIds.indexOf(exam.id)
  const open = (examId: number): void => openViewer({ subject: { examId }, examIds, study })
  const [previous, next] = [place - 1, place + 1].map((at) =>
    place >= 0 && at in examIds ? () => open(examIds[at]) : undefined,
  )
  useKeys({ ',': previous, '.': next })
  useFetchAhead(next && examIds[place + 1], sequence, 2000)
  const sequences = {
    label: 'Sequence',
    options: exam.scans.map((scan) => ({ id: scan.sequence, label: scan.sequence })),
    value: sequence,
    onChange: (chosen: string) => showSequence(chosen),
  }
  return (
    <header className="screen-header">
      <IconButton icon={ArrowLeft} label="Back" shortcut="Esc" onPress={closeViewer} />
      <h1 className="truncate">{patient.code}</h1>
      {patient.exclusion !== null && <Badge tone="danger">Excluded</Badge>}
      {exams.length > 1 && (
        <Select
          label="Exam"
          hideLabel
          width={130}
          options={exams.map(({ id, name }) => ({ id, label: name }))}
          value={exam.id}
          onChange={open}
        />
      )}
      {exams.length > 1 && (
        <IconButton
          icon={GalleryHorizontal}
          label="Visits side by side"
          onPress={() => setShowsTimeline(true)}
        />
      )}
      {showsTimeline && (
        <Timeline
          viewed={viewed}
          sequence={sequence}
          onOpen={open}
          onClose={() => setShowsTimeline(false)}
        />
      )}
      {place >= 0 && (
        <span className="row tight muted number" style={{ flex: 'none' }}>
          <IconButton
            icon={ChevronLeft}
            label="Previous exam"
            shortcut=","
            isDisabled={!previous}
            onPress={previous}
          />
          {place + 1} of {examIds.length}
          <IconButton
            icon={ChevronRight}
            label="Next exam"
            shortcut="."
            isDisabled={!next}
            onPress={next}
          />
        </span>
      )}
      <AcceptButton viewed={viewed} onAccepted={next} />
      <span className="grow" />
      {layout !== 'planes' && (
        <Select
          label="Plane"
          hideLabel
          width={100}
          options={planes.map((id) => ({ id, label: planeNames[id] }))}
          value={plane}
          onChange={(chosen) => setView({ plane: chosen })}
        />
      )}
      <Segmented
        label="Layout"
        options={[
          { id: 'planes', label: 'Three planes' },
          { id: 'single', label: 'One' },
          { id: 'sequences', label: 'Side by side' },
        ]}
        value={layout}
        onChange={(chosen) => setView({ layout: chosen })}
      />
      {exam.scans.length > maxSequenceButtons ? (
        <Select {...sequences} hideLabel width={130} />
      ) : (
        <Segmented {...sequences} />
      )}
      <IconButton icon={Camera} label="Save a picture" onPress={onSavePicture} />
    </header>
  )
}
