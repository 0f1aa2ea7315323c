import { useMutation } from '@tanstack/react-query'
import type { ReviewRow, Verdict } from '../../../main/contract/viewing'
import { amend, refresh } from '../../api/hooks'
import { invoke } from '../../api/invoke'
import { showError } from '../../components/toasts'

interface Judgement {
  readonly row: ReviewRow
  readonly verdict: Verdict
  readonly note?: string
}

/** Only an exclusion reaches beyond its own row, so no other verdict waits for the whole list. */
export function useJudge(cohort: number): (judgement: Judgement) => void {
  return useMutation({
    mutationFn: async ({ row: { examId, exclusion }, verdict, note }: Judgement) => {
      await invoke('viewing.judge', { cohort, examId, verdict, note })
      if (verdict === 'excluded' || exclusion !== null) return refresh()
      amend('viewing.review', (rows) =>
        rows.map((row) => (row.examId === examId ? { ...row, verdict, changed: false } : row)),
      )
    },
    onError: showError,
  }).mutate
}
