import { useQueries } from '@tanstack/react-query'
import type { ViewedExam } from '../../main/contract/viewing'
import type { Grid } from '../../main/engine/image/volume'
import { invoke } from '../api/invoke'
import { whileBusy } from './view'

/** Where a scan is drawn. Its header is used until it is registered, or if registration fails. */
export interface Placement {
  readonly grid?: Grid
  readonly isByHeader: boolean
}

/** Registers each of some scans to the reference, in the background. */
export function usePlacements(
  { exam }: ViewedExam,
  sequences: readonly string[],
  reference: string,
): (sequence: string) => Placement {
  const others = sequences.filter((sequence) => sequence !== reference)
  const state = exam.scans.map(({ key, adjustment }) => [key, adjustment])
  const placements = useQueries({
    queries: others.map((sequence) => {
      const request = { examId: exam.id, sequence, reference }
      return {
        queryKey: ['placement', request, state],
        queryFn: () => whileBusy(`Aligning ${sequence}`, () => invoke('viewing.place', request)),
      }
    }),
  })
  return (sequence) => {
    if (!others.includes(sequence)) return { isByHeader: false }
    const grid = placements[others.indexOf(sequence)].data
    return { grid, isByHeader: !grid }
  }
}
