import { useQuery } from '@tanstack/react-query'
import pLimit from 'p-limit'
import type { ReactNode } from 'react'
import type { ReviewRow } from '../../../main/contract/viewing'
import type { Plane } from '../../../main/engine/image/orient'
import { invoke } from '../../api/invoke'
import './thumbnail.css'

// Limits concurrent requests, so that a worker stays free for the viewer. A card that scrolls away
// while it waits is skipped.
const inTurn = pLimit(2)

interface ThumbnailProps {
  readonly row: Pick<ReviewRow, 'examId' | 'sequences' | 'inputsKey' | 'labels'>
  readonly sequence: string
  readonly plane?: Plane
}

export function Thumbnail({ row, sequence, plane = 'axial' }: ThumbnailProps): ReactNode {
  const { examId, sequences, inputsKey, labels } = row
  const shown = sequences.includes(sequence) ? sequence : sequences[0]
  const { data, error } = useQuery({
    queryKey: ['thumbnail', examId, shown, plane, inputsKey, labels],
    queryFn: ({ signal }) =>
      inTurn(() =>
        signal.aborted ? '' : invoke('viewing.thumbnail', { examId, sequence: shown, plane }),
      ),
    gcTime: 60_000,
  })
  return (
    <div className="thumbnail">
      {data && (
        <img src={data} alt={`The ${plane} ${shown} slice with most labels`} draggable={false} />
      )}
      {error && <p>{error.message}</p>}
      <span aria-hidden>{plane === 'sagittal' ? 'A' : 'R'}</span>
      <span aria-hidden>{plane === 'sagittal' ? 'P' : 'L'}</span>
      {plane === 'axial' && <small>{shown}</small>}
    </div>
  )
}
