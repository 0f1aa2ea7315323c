import { create } from 'zustand'
import type { Study } from '../../../main/contract/study'
import { useCall } from '../../api/hooks'
import { markSaved, markUnsaved, mayDiscard } from '../../app/unsaved'

const useDrafts = create<ReadonlyMap<string, Study>>(() => new Map())

interface Draft {
  /** It need not be valid while it is being edited. */
  readonly study: Study | undefined
  readonly edit: (study: Study) => void
  /**
   * Replaces the draft with a template, a file or a run's study. Asks first if there are unsaved
   * changes.
   */
  readonly replace: (study: Study) => Promise<boolean>
  /** Marks this study as saved, in a file or a run. */
  readonly markKept: (study: Study) => void
}

/** The study being designed in this workspace. */
export function useDraft(): Draft {
  const workspace = useCall('workspace.current', {}).data?.path ?? ''
  const key = `study in ${workspace}`
  const set = (study: Study): void =>
    useDrafts.setState((drafts) => new Map(drafts).set(workspace, study), true)
  return {
    study: useDrafts((drafts) => drafts.get(workspace)),
    edit: (study) => {
      set(study)
      markUnsaved(key, { what: `Your changes to the study ${study.name}`, outlastsWorkspace: true })
    },
    replace: async (study) => {
      const agreed = await mayDiscard(key)
      if (agreed) set(study)
      return agreed
    },
    markKept: (study) => {
      if (useDrafts.getState().get(workspace) === study) markSaved(key)
    },
  }
}
