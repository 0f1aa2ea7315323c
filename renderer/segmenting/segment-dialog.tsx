import { type ReactNode, useState } from 'react'
import { type Segmenting, shippedSegmenter } from '../../main/contract/segmenting'
import type { Input } from '../api/invoke'
import { invokeBatch } from '../api/tasks'
import { OptionalSelect, optionsOf } from '../components/controls/choices'
import { ConfirmDialog } from '../components/layout/dialog'
import { Checkbox } from '../components/controls/fields'
import { counted } from '../components/data/format'
import { showOutcome } from '../components/feedback/show-outcome'
import { showHint } from '../components/feedback/toasts'
import { SegmenterField, useSegmenters } from './segmenter-field'

export type SegmentRequest = Pick<
  Input<'segmenting.cohort'>,
  'segmenter' | 'sequenceNames' | 'missing'
>

interface SegmentDialogProps {
  readonly title: string
  /** The sequences of the exams to segment. */
  readonly sequences: readonly string[]
  /** How many of several exams have a mask already, and how many have none. */
  readonly counts?: { readonly masked: number; readonly bare: number }
  readonly onSegment: (request: SegmentRequest) => void
  readonly onClose: () => void
}

/** Segments exams of a cohort, and says how that went. */
export async function segmentExams(request: Input<'segmenting.cohort'>): Promise<Segmenting> {
  const { answer, failures } = await invokeBatch('segmenting.cohort', request)
  const made = answer.exams.length
  const done =
    made > 0 ? `Made ${counted(made, 'automatic mask')}, to be reviewed.` : 'No mask was made.'
  if (made + failures.length === 0) showHint(`${done} Those that were accepted or edited are kept.`)
  else showOutcome(done, 'These could not be segmented:', failures)
  return answer
}

export function SegmentDialog({
  sequences,
  counts,
  onSegment,
  ...dialog
}: SegmentDialogProps): ReactNode {
  const segmenters = useSegmenters()
  const [segmenter, setSegmenter] = useState(shippedSegmenter)
  const [missing, setMissing] = useState(Boolean(counts?.bare))
  const [names, setNames] = useState<Partial<Record<string, string>>>({})
  const needed = segmenters.find(({ id }) => id === segmenter)?.sequences ?? []
  const absent = needed.filter((name) => !sequences.includes(name))
  const sequenceNames = absent.flatMap((study) => {
    const cohort = names[study]
    return cohort ? { study, cohort } : []
  })
  return (
    <ConfirmDialog
      {...dialog}
      width={520}
      action="Segment"
      onConfirm={() => onSegment({ segmenter, sequenceNames, missing })}
    >
      <SegmenterField value={segmenter} onChange={setSegmenter} />
      {absent.map((name) => (
        <OptionalSelect
          key={name}
          label={`The scan that is ${name}`}
          none="There is none"
          options={optionsOf(sequences.filter((sequence) => !needed.includes(sequence)))}
          value={names[name]}
          onChange={(chosen) => setNames({ ...names, [name]: chosen })}
        />
      ))}
      {counts && counts.bare > 0 && counts.masked > 0 && (
        <Checkbox isSelected={missing} onChange={setMissing}>
          Only the {counted(counts.bare, 'exam')} with no mask
        </Checkbox>
      )}
      <p className="muted">
        Scans are registered and stripped where they need it. Each mask is saved under the
        segmenter’s name, and is marked as automatic until you accept it. No mask of yours is
        replaced.
      </p>
    </ConfirmDialog>
  )
}
