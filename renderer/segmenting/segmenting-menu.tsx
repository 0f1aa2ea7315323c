import { ChevronDown, WandSparkles } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { create } from 'zustand'
import type { CohortListing } from '../../main/contract/cohort-listing'
import type { TrainedSegmenter } from '../../main/contract/segmenting'
import { useCall, useWork } from '../api/hooks'
import type { Input } from '../api/invoke'
import { type BatchOutcome, invokeBatch } from '../api/tasks'
import { Button } from '../components/controls/button'
import { Menu } from '../components/controls/menu'
import { CompareDialog } from './compare-dialog'
import { SegmentDialog, segmentExams, type SegmentRequest } from './segment-dialog'
import { TrainDialog, TrainedDialog } from './train-dialog'

/**
 * Training continues after its screen is left. Its result is shown on the next screen that has this
 * menu.
 */
const useTrained = create<{ trained: BatchOutcome<TrainedSegmenter> | null }>(() => ({
  trained: null,
}))

function maskCounts({ rows }: CohortListing): { masked: number; bare: number } {
  const exams = rows
    .flatMap(({ exclusion, exams }) => (exclusion === null ? exams : []))
    .filter(({ sequences }) => sequences.length > 0)
  const masked = exams.filter(({ readers }) => readers.length > 0).length
  return { masked, bare: exams.length - masked }
}

/** Segments a cohort, trains a segmenter on it, and compares its readers. */
export function SegmentingMenu({ cohort }: { cohort: number }): ReactNode {
  const [shown, setShown] = useState<'segment' | 'train' | 'compare' | null>(null)
  const { data: listing, refetch } = useCall(
    'cohorts.listing',
    { cohort },
    { waiting: shown === null },
  )
  // Refetch first: a dialog takes its initial choices from the listing, which may lack the latest
  // masks.
  const open = (dialog: typeof shown): void => void refetch().then(() => setShown(dialog))
  const { trained } = useTrained()
  const segment = useWork((request: SegmentRequest) => segmentExams({ ...request, cohort }))
  const train = useWork(async (request: Input<'segmenters.train'>) =>
    useTrained.setState({ trained: await invokeBatch('segmenters.train', request) }),
  )
  const onClose = (): void => setShown(null)
  const items = [
    {
      label: 'Segment automatically…',
      onAction: () => open('segment'),
      isDisabled: segment.isPending,
    },
    { label: 'Train a segmenter…', onAction: () => open('train'), isDisabled: train.isPending },
    { label: 'Compare masks…', onAction: () => open('compare') },
  ]
  return (
    <>
      <Menu items={items}>
        <Button icon={WandSparkles}>
          Segment <ChevronDown size={14} />
        </Button>
      </Menu>
      {listing && shown === 'segment' && (
        <SegmentDialog
          title={`Segment the cohort ${listing.name}`}
          sequences={listing.sequences}
          counts={maskCounts(listing)}
          onSegment={segment.mutate}
          onClose={onClose}
        />
      )}
      {listing && shown === 'train' && (
        <TrainDialog listing={listing} onTrain={train.mutate} onClose={onClose} />
      )}
      {listing && shown === 'compare' && <CompareDialog listing={listing} onClose={onClose} />}
      {trained && shown === null && (
        <TrainedDialog trained={trained} onClose={() => useTrained.setState({ trained: null })} />
      )}
    </>
  )
}
