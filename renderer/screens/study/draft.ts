import { create } from 'zustand'
import type { Study } from '../../../main/contract/study'
import { useCall } from '../../api/hooks'

const useDrafts = create<ReadonlyMap<string, Study>>(() => new Map())

/** The study being designed in this workspace. While it is edited, it need not be valid. */
export function useDraft(): [Study | undefined, (study: Study) => void] {
  const workspace = useCall('workspace.current', {}).data?.path ?? ''
  const draft = useDrafts((drafts) => drafts.get(workspace))
  return [
    draft,
    (study) => useDrafts.setState((drafts) => new Map(drafts).set(workspace, study), true),
  ]
}
