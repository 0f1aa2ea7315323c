import { useMutation } from '@tanstack/react-query'
import { useState } from 'react'
import type { ReviewRow, Verdict } from '../../../main/contract/viewing'
import { updateCachedAnswers, refresh } from '../../api/hooks'
import { invoke } from '../../api/invoke'
import { showError } from '../../components/feedback/toasts'

export interface Judgement {
  /** The row before the verdict. */
  readonly row: ReviewRow
  /** `included` includes an excluded patient again, and null removes an exam's verdict. */
  readonly verdict: Verdict | 'included' | null
  readonly note?: string
  readonly confirmed?: boolean
}

export interface Verdicts {
  readonly give: (judgement: Judgement) => void
  /** The verdict that `undo` would take back. */
  readonly last: Judgement | undefined
  readonly undo: () => void
}

/**
 * Only a change of exclusion affects other rows. Other verdicts update one row, without refetching
 * the list.
 */
async function store(cohort: number, { row, verdict, note, confirmed }: Judgement): Promise<void> {
  const { examId, patientId } = row
  if (verdict === 'included') {
    await invoke('cohorts.exclude', { cohort, patientIds: [patientId], reason: null })
    return refresh()
  }
  await invoke('viewing.judge', { cohort, examId, verdict, note, confirmed })
  if (verdict === 'excluded') return refresh()
  const change = (own: ReviewRow): ReviewRow => {
    const isUnedited = own.maskStatus === 'automatic' || own.maskStatus === 'accepted'
    const status = verdict === 'accepted' ? 'accepted' : 'automatic'
    return { ...own, verdict, changed: false, maskStatus: isUnedited ? status : own.maskStatus }
  }
  updateCachedAnswers('viewing.review', (rows) =>
    rows.map((row) => (row.examId === examId ? change(row) : row)),
  )
}

function reversal({ row, verdict }: Judgement): Judgement {
  if (verdict === 'excluded') return { row, verdict: 'included' }
  return { row, verdict: row.verdict, note: row.exclusion ?? '', confirmed: true }
}

/**
 * Stores verdicts in order, and undoes them in reverse. Undo is not offered if the exam has changed
 * since, because it could accept a mask that nobody has seen.
 */
export function useVerdicts(cohort: number, rows: readonly ReviewRow[]): Verdicts {
  const [given, setGiven] = useState<readonly Judgement[]>([])
  const { mutate } = useMutation({
    scope: { id: 'verdicts' },
    mutationFn: (judgement: Judgement) => store(cohort, judgement),
    onError: (error, judgement) => {
      setGiven((all) => all.filter((other) => other !== judgement))
      showError(error)
    },
  })
  const last = given.findLast(({ row }) =>
    rows.some(({ examId, inputsKey }) => examId === row.examId && inputsKey === row.inputsKey),
  )
  return {
    last,
    give: (judgement) => {
      setGiven((all) => [...all, judgement])
      mutate(judgement)
    },
    undo: () => {
      if (!last) return
      setGiven((all) => all.filter((other) => other !== last))
      mutate(reversal(last))
    },
  }
}
