import { changedCohortNotice, hasOlderMethod, olderMethodNotice } from '../../rules/out-of-date'
import type { Staleness } from '../../contract/run'
import { requireRun } from '../../store/queries/runs'
import type { Context } from '../context'
import { readRunFile } from './run-folder'
import { cohortChangesOf } from './run-inputs'

/** How a run is out of date. If its cohort was deleted, only its statistical method is checked. */
export async function stalenessOf(context: Context, id: number): Promise<Staleness> {
  const workspace = context.workspace()
  const { cohortId, headline } = await requireRun(workspace.db, id)
  const changes =
    cohortId === null
      ? { changed: [], added: [], removed: [] }
      : await cohortChangesOf(context, id, await readRunFile(workspace, id, 'plan'))
  // A run with no outcome has no statistics to be out of date.
  if (!headline) return changes
  const results = await readRunFile(workspace, id, 'results')
  return hasOlderMethod(results) ? { ...changes, olderMethod: true } : changes
}

/** Why a run is out of date, in sentences for its report. Empty if it is not. */
export async function outOfDateNotices(context: Context, id: number): Promise<string[]> {
  const staleness = await stalenessOf(context, id)
  const notices = [staleness.olderMethod && olderMethodNotice, changedCohortNotice(staleness)]
  return notices.filter((notice) => typeof notice === 'string')
}
