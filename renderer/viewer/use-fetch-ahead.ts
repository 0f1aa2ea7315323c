import { useEffect } from 'react'
import { queryClient } from '../api/hooks'
import { invoke } from '../api/invoke'
import { frameScan, shownScan } from './scene'
import { labelsQuery, scanQuery } from './volumes'

async function fetchExam(examId: number, sequence: string): Promise<void> {
  const viewed = await invoke('viewing.exam', { examId })
  const { segmentations } = viewed.exam
  for (const { key, summary } of [shownScan(viewed, { sequence }), frameScan(viewed)])
    if (summary.frames === 1) void queryClient.prefetchQuery(scanQuery(key))
  for (const { key } of segmentations.slice(0, 1)) void queryClient.prefetchQuery(labelsQuery(key))
}

/**
 * Prefetches the exam that is likely to be opened next, after it has been the likely one for
 * `afterMs`.
 */
export function useFetchAhead(examId: number | undefined, sequence: string, afterMs: number): void {
  useEffect(() => {
    if (examId === undefined) return
    // Ignore a failure here. It is reported if the exam is opened.
    const timer = setTimeout(() => void fetchExam(examId, sequence).catch(() => undefined), afterMs)
    return () => clearTimeout(timer)
  }, [examId, sequence, afterMs])
}
