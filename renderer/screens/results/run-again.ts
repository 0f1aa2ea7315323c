import type { RunSummary } from '../../../main/contract/run'
import { useWork } from '../../api/hooks'
import { invoke } from '../../api/invoke'
import { goTo } from '../../app/navigation'
import { useDraft } from '../study/draft'
import { startRun } from '../study/start-run'

/** Actions on a run: edit its study on the Study screen, or start a new run of that study. */
export function useRunAgain({ id, cohortId }: RunSummary): Record<'edit' | 'resume', () => void> {
  const { replace } = useDraft()
  const edit = useWork(async () => {
    if (await replace(await invoke('runs.study', { id }))) goTo('study', { cohortId })
  })
  const resume = useWork(() => startRun('runs.resume', { id }), { oneAtATime: true })
  return { edit: () => edit.mutate(), resume: () => resume.mutate() }
}
