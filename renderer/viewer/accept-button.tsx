import { Check } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ViewedExam } from '../../main/contract/viewing'
import { useWork } from '../api/hooks'
import { invoke } from '../api/invoke'
import { Badge } from '../components/data/badge'
import { Button } from '../components/controls/button'
import { useKeys } from '../components/controls/use-keys'
import { useEditor } from './editing/editor'
import { saveVersion } from './editing/sessions'
import { shownVersion } from './scene'
import { useView } from './view'

interface AcceptProps {
  readonly viewed: ViewedExam
  readonly onAccepted?: () => void
}

/** Accepts the exam's main mask, as Review does. Shown only while that mask is on screen. */
export function AcceptButton({ viewed, onAccepted }: AcceptProps): ReactNode {
  const { exam, patient } = viewed
  const main = exam.segmentations.at(0)
  const shown = shownVersion(viewed, { segmentationId: useView((view) => view.segmentationId) })
  const session = useEditor((editor) => editor.session)
  const unsaved = useEditor((editor) => editor.unsaved)
  const { mutate, isPending } = useWork(async () => {
    if (session && unsaved) await saveVersion(session)
    await invoke('viewing.judge', { examId: exam.id, verdict: 'accepted' })
  })
  const isMain =
    session && unsaved
      ? session.header.kind === 'tumour' &&
        session.header.reader === (main ?? session.header).reader
      : main !== undefined && shown?.id === main.id
  const isOpen = isMain && patient.exclusion === null && (unsaved || !viewed.accepted)
  const accept = (): void => mutate(undefined, { onSuccess: onAccepted })
  useKeys({ A: isOpen && !isPending ? accept : undefined })
  if (!isOpen) return isMain && viewed.accepted && <Badge tone="success">Accepted</Badge>
  return (
    <>
      {main?.origin === 'automatic' && !unsaved && <Badge tone="accent">Automatic</Badge>}
      <Button small icon={Check} preventFocusOnPress isPending={isPending} onPress={accept}>
        {unsaved ? 'Save and accept' : 'Accept'} <kbd>A</kbd>
      </Button>
    </>
  )
}
