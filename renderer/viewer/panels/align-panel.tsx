import { type ReactNode, useState } from 'react'
import {
  adjustment as adjustmentSchema,
  type PreparedExam,
} from '../../../main/contract/preprocessing'
import { chooseReference } from '../../../main/contract/preprocessing-plan'
import { sourceExam } from '../../../main/contract/source-exam'
import { useAction } from '../../api/hooks'
import { Button } from '../../components/button'
import { ErrorNotice, Notice } from '../../components/notice'
import { Segmented } from '../../components/segmented'
import { Select } from '../../components/select'
import { Slider } from '../../components/slider'
import { showDone } from '../../components/toasts'
import { useEditor } from '../editing/editor'
import { endSession } from '../editing/sessions'
import { shownScan } from '../scene'
import { type Comparison, setView, useView } from '../view'
import { shiftLabels, TripleFields } from './number-fields'
import type { PanelProps } from './side-panel'

const none = adjustmentSchema.parse({})

function Compared({
  viewed,
  comparison,
}: Pick<PanelProps, 'viewed'> & { comparison: Comparison }): ReactNode {
  const { sequence, prepared, mode, mix, adjustment } = comparison
  const adjust = useAction('preprocessing.adjust')
  const change = (part: Partial<Comparison>): void =>
    setView({ comparison: { ...comparison, ...part } })
  const is = (other: unknown): boolean =>
    JSON.stringify(adjustmentSchema.parse(other ?? {})) === JSON.stringify(adjustment)
  const save = (): void =>
    adjust.mutate(
      { examId: viewed.exam.id, sequence, adjustment: is(none) ? null : adjustment },
      { onSuccess: () => showDone(`Saved. Whatever used ${sequence} is now out of date.`) },
    )
  return (
    <>
      <section>
        <Segmented
          label="Comparison"
          options={[
            { id: 'checkerboard', label: 'Checkerboard' },
            { id: 'blend', label: 'Blend' },
          ]}
          value={mode}
          onChange={(chosen) => change({ mode: chosen })}
        />
        {mode === 'blend' && (
          <Slider
            label={`Share of ${sequence}`}
            text={`${Math.round(100 * mix)}%`}
            maxValue={1}
            step={0.05}
            value={mix}
            onChange={(share) => change({ mix: share })}
          />
        )}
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
          onChange={(translationMm) => change({ adjustment: { ...adjustment, translationMm } })}
        />
        <TripleFields
          title="Turn by, in degrees"
          labels={['Pitch', 'Roll', 'Yaw']}
          values={adjustment.rotationDegrees}
          onChange={(rotationDegrees) => change({ adjustment: { ...adjustment, rotationDegrees } })}
        />
        <div className="row">
          <Button
            variant="primary"
            isDisabled={is(shownScan(viewed, { sequence }).adjustment)}
            onPress={save}
          >
            Save correction
          </Button>
          <Button isDisabled={is(none)} onPress={() => change({ adjustment: none })}>
            Reset
          </Button>
        </div>
        <Button onPress={() => setView({ comparison: null })}>Stop comparing</Button>
      </section>
    </>
  )
}

export function AlignPanel({ viewed, target }: PanelProps): ReactNode {
  const { exam, patient } = viewed
  const { comparison } = useView()
  const sequences = exam.scans.map(({ sequence }) => sequence)
  const source = sourceExam({ code: patient.code, exams: [exam] }, exam)
  const reference = chooseReference(source, sequences, undefined).sequence
  const others = sequences.filter((sequence) => sequence !== reference)
  const [sequence, setSequence] = useState(comparison?.sequence ?? others[0])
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
      comparison: { prepared, sequence, adjustment, mode: 'checkerboard', mix: 0.5 },
    })
  }
  // Between exams, a scan would lie on another grid than the one that corrections turn about.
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
