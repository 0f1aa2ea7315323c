import { type ReactNode, useState } from 'react'
import type { CohortListing } from '../../main/contract/cohort-listing'
import type { RegionSummary, TrainedSegmenter } from '../../main/contract/segmenting'
import { useWork } from '../api/hooks'
import type { Input } from '../api/invoke'
import type { BatchOutcome } from '../api/tasks'
import { Button } from '../components/controls/button'
import { OptionalSelect, optionsOf, Toggles } from '../components/controls/choices'
import { ConfirmDialog, Dialog } from '../components/layout/dialog'
import { TextField } from '../components/controls/fields'
import { counted } from '../components/data/format'
import { ErrorNotice, Notice } from '../components/feedback/notice'
import { failuresError } from '../components/feedback/show-outcome'
import { exportSegmenter, segmenterOption, useSegmenters } from './segmenter-field'

interface TrainDialogProps {
  readonly listing: CohortListing
  readonly onTrain: (request: Input<'segmenters.train'>) => void
  readonly onClose: () => void
}

export function TrainDialog({ listing, onTrain, onClose }: TrainDialogProps): ReactNode {
  const [name, setName] = useState('local')
  const [sequences, setSequences] = useState<readonly string[]>([])
  const [base, setBase] = useState<string>()
  const train = (): void =>
    onTrain({
      cohort: listing.id,
      name,
      sequences: sequences.length > 0 ? [...sequences] : undefined,
      base: base === undefined ? undefined : { segmenter: base },
    })
  return (
    <ConfirmDialog
      title="Train a segmenter"
      action="Train"
      width={520}
      isDisabled={name.trim() === ''}
      onConfirm={train}
      onClose={onClose}
    >
      <p className="muted">
        It learns from the masks of the cohort {listing.name} that were imported, drawn, edited or
        accepted, and not from those that are marked to mend. This takes a few minutes, and you can
        go on working.
      </p>
      <TextField label="Name" maxLength={60} value={name} onChange={setName} />
      <Toggles
        label="Sequences"
        help="With none chosen, it reads those that nearly all the exams have."
        options={optionsOf(listing.sequences)}
        value={sequences}
        onChange={setSequences}
      />
      <OptionalSelect
        label="On top of"
        none="No other segmenter"
        help="With few masks, start from a segmenter that has seen similar tumours."
        options={useSegmenters().map(segmenterOption)}
        value={base}
        onChange={setBase}
      />
    </ConfirmDialog>
  )
}

function DiceCell({ scores }: { scores: RegionSummary | undefined }): ReactNode {
  return (
    <td className="number">
      {scores ? `${scores.meanDice.toFixed(2)} (${scores.worstDice.toFixed(2)})` : '–'}
    </td>
  )
}

export function TrainedDialog({
  trained: { answer, failures },
  onClose,
}: {
  trained: BatchOutcome<TrainedSegmenter>
  onClose: () => void
}): ReactNode {
  const { summary, shipped, cautions } = answer
  const { id, patientCount, sequences, validation } = summary
  const { mutate: save } = useWork(() => exportSegmenter(id))
  const actions = (
    <>
      <Button onPress={() => save()}>Save to a file…</Button>
      <Button variant="primary" onPress={onClose}>
        Done
      </Button>
    </>
  )
  return (
    <Dialog title={`Trained ${id}`} width={520} actions={actions} onClose={onClose}>
      <p>
        It learned from {sequences.join(' and ')} of {counted(patientCount, 'patient')}, and is now
        among the workspace’s segmenters.
      </p>
      <ErrorNotice error={failuresError('It could not learn from these:', failures)} />
      {validation ? (
        <table className="table">
          <thead>
            <tr>
              <th>Mean Dice (worst)</th>
              <th className="number">This one, cross-validated</th>
              <th className="number">The shipped one</th>
            </tr>
          </thead>
          <tbody>
            {validation.map((scores) => (
              <tr key={scores.region}>
                <td>{scores.region}</td>
                <DiceCell scores={scores} />
                <DiceCell scores={shipped.find(({ region }) => region === scores.region)} />
              </tr>
            ))}
          </tbody>
        </table>
      ) : (
        <Notice tone="warning">One patient is too few to cross-validate it.</Notice>
      )}
      {cautions.map((caution) => (
        <Notice key={caution} tone="warning">
          {caution}
        </Notice>
      ))}
    </Dialog>
  )
}
