import { type ReactNode, useState } from 'react'
import {
  adjustment as adjustmentSchema,
  type PreparedExam,
} from '../../../main/contract/preprocessing'
import { useAction } from '../../api/hooks'
import { Button } from '../../components/controls/button'
import { ErrorNotice, Notice } from '../../components/feedback/notice'
import { Segmented } from '../../components/controls/segmented'
import { Select } from '../../components/controls/select'
import { Slider } from '../../components/controls/slider'
import { showDone } from '../../components/feedback/toasts'
import { changeComparison, isAlignmentUnsaved } from '../alignment'
import { useEditor } from '../editing/editor'
import { endSession } from '../editing/sessions'
import { frameScan, shownScan } from '../scene'
import { type Comparison, setView, useView } from '../view'
import { shiftLabels, TripleFields } from './number-fields'
import type { PanelProps } from './panel-props'

const none = adjustmentSchema.parse({})

function Compared({
  viewed,
  comparison,
}: Pick<PanelProps, 'viewed'> & { comparison: Comparison }): ReactNode {
  const { sequence, prepared, mode, mix, adjustment } = comparison
  const adjust = useAction('preprocessing.adjust')
  const isNone = JSON.stringify(adjustment) === JSON.stringify(none)
  const onSuccess = (): void => {
    changeComparison({ saved: adjustment })
    showDone(`Saved. Whatever used ${sequence} is now out of date.`)
  }
  const save = (): void =>
    adjust.mutate(
      { examId: viewed.exam.id, sequence, adjustment: isNone ? null : adjustment },
      { onSuccess },
    )
  return (
    <>
      <section>
        <Segmented
          label="Comparison"
          options={[
            { id: 'checkerboard', label: 'Squares' },
            { id: 'blend', label: 'Blend' },
            { id: 'colours', label: 'Colours' },
          ]}
          value={mode}
          onChange={(chosen) => changeComparison({ mode: chosen })}
        />
        {mode === 'blend' && (
          <Slider
            label={`Share of ${sequence}`}
            text={`${Math.round(100 * mix)}%`}
            maxValue={1}
            step={0.05}
            value={mix}
            onChange={(share) => changeComparison({ mix: share })}
          />
        )}
        {mode === 'colours' && (
          <p className="field-help">
            {prepared.reference} is magenta, and {sequence} is green.
          </p>
        )}
        <p className="field-help">
          Press V to drag {sequence} into place, and hold Alt to turn it.
        </p>
        {prepared.notes.map((note) => (
          <p key={note} className="field-help">
            {note}
          </p>
        ))}
        {prepared.quality
          .filter(({ concern }) => concern >= 1)
          .map(({ summary }, place) => (
            <Notice key={place} tone="warning">
              {summary}
            </Notice>
          ))}
      </section>
      <section>
        <TripleFields
          title="Move by, in mm"
          labels={shiftLabels}
          values={adjustment.translationMm}
          onChange={(translationMm) =>
            changeComparison({ adjustment: { ...adjustment, translationMm } })
          }
        />
        <TripleFields
          title="Turn by, in degrees"
          labels={['Pitch', 'Roll', 'Yaw']}
          values={adjustment.rotationDegrees}
          onChange={(rotationDegrees) =>
            changeComparison({ adjustment: { ...adjustment, rotationDegrees } })
          }
        />
        <div className="row">
          <Button variant="primary" isDisabled={!isAlignmentUnsaved(comparison)} onPress={save}>
            Save correction
          </Button>
          <Button isDisabled={isNone} onPress={() => changeComparison({ adjustment: none })}>
            Reset
          </Button>
        </div>
        <Button onPress={() => setView({ comparison: null })}>Stop comparing</Button>
      </section>
    </>
  )
}

export function AlignPanel({ viewed, target }: PanelProps): ReactNode {
  const { exam } = viewed
  const { comparison } = useView()
  const sequences = exam.scans.map(({ sequence }) => sequence)
  const reference = frameScan(viewed).sequence
  const others = sequences.filter((sequence) => sequence !== reference)
  const [picked, setSequence] = useState(comparison?.sequence ?? others[0])
  const sequence = comparison?.sequence ?? picked
  const prepare = useAction('viewing.prepare', { inlineError: true })
  if (others.length === 0)
    return <p className="muted">This exam has one scan, so there is nothing to align.</p>

  const onSuccess = (prepared: PreparedExam): void => {
    if (useEditor.getState().unsaved) return
    const adjustment = adjustmentSchema.parse(shownScan(viewed, { sequence }).adjustment ?? {})
    endSession()
    setView({
      overlays: null,
      segmentationId: null,
      comparison: {
        prepared,
        sequence,
        adjustment,
        saved: adjustment,
        mode: 'checkerboard',
        mix: 0.5,
      },
    })
  }
  // Turn off registration between exams. It would put the scan on a different grid from the one
  // that corrections are relative to.
  const registration = {
    ...target.study?.preprocessing?.registration,
    betweenExams: 'none' as const,
  }
  const request = {
    examId: exam.id,
    sequences: [reference, sequence],
    preprocessing: { reference, registration },
    unadjusted: true,
  }
  return (
    <>
      <section>
        <Select
          label={`Scan to compare with ${reference}`}
          options={others.map((id) => ({ id, label: id }))}
          value={sequence}
          onChange={(chosen) => {
            setSequence(chosen)
            setView({ comparison: null })
          }}
        />
        {!comparison && (
          <>
            <Button
              variant="primary"
              isPending={prepare.isPending}
              onPress={() => prepare.mutate(request, { onSuccess })}
            >
              Register and compare
            </Button>
            <p className="field-help">
              Registers it as a study would, and lets you correct the result by hand.
            </p>
          </>
        )}
        <ErrorNotice error={prepare.error} />
      </section>
      {comparison && <Compared viewed={viewed} comparison={comparison} />}
    </>
  )
}
