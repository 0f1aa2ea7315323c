import { useQuery } from '@tanstack/react-query'
import { ArrowLeft, ImageOff } from 'lucide-react'
import { type ReactNode, useEffectEvent, useLayoutEffect } from 'react'
import type { ViewedExam } from '../../main/contract/viewing'
import { refresh } from '../api/hooks'
import { invoke } from '../api/invoke'
import { closeViewer } from '../app/navigation'
import { Button } from '../components/controls/button'
import { EmptyState } from '../components/layout/empty-state'
import { Loading } from '../components/feedback/loaded'
import { showDone, showError } from '../components/feedback/toasts'
import { storeEdits } from './drafts'
import { startSession, useEditor } from './editing/editor'
import type { ViewerTarget } from './target'
import { resetView, useView } from './view'
import './viewer.css'
import { Workstation } from './workstation'

function ExamViewer({ viewed, target }: { viewed: ViewedExam; target: ViewerTarget }): ReactNode {
  const examId = viewed.exam.id
  const ready = useView((view) => view.examId === examId)
  const reset = useEffectEvent(() => {
    const sequences = viewed.exam.scans.map(({ sequence }) => sequence)
    const preferred = [target.sequence, useView.getState().sequence, 't1ce']
    const sequence = preferred.find((name) => name && sequences.includes(name)) ?? sequences[0]
    resetView({ examId, sequence })
  })
  useLayoutEffect(() => {
    reset()
    return () => {
      if (useEditor.getState().unsaved) {
        storeEdits().then(() => {
          showDone('Your edits are kept as a draft. Studies use them only once you save a version.')
          return refresh()
        }, showError)
      }
      startSession(null)
      resetView({})
    }
  }, [examId])
  return ready && <Workstation viewed={viewed} target={target} />
}

export function Viewer({ target }: { target: ViewerTarget }): ReactNode {
  const { data, error } = useQuery({
    queryKey: ['call', 'viewing.exam', target],
    queryFn: () =>
      storeEdits()
        .catch(showError)
        .then(() => invoke('viewing.exam', target.subject)),
    // Writing a draft does not refresh this query, so refetch it each time the viewer opens.
    gcTime: 0,
  })
  if (data?.exam.scans.length) return <ExamViewer viewed={data} target={target} />
  if (!data && !error) return <Loading />
  const back = (
    <Button icon={ArrowLeft} onPress={closeViewer}>
      Back
    </Button>
  )
  return (
    <EmptyState icon={ImageOff} title="There is nothing to show" actions={back}>
      {error?.message ?? 'This exam has no scans. Import some on the Cohort screen.'}
    </EmptyState>
  )
}
