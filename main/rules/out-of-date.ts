import { currentMethod } from '../engine/validation/method'
import type { Results } from '../contract/results'
import type { Staleness } from '../contract/run'

/** Written beside the exported files of an out-of-date run, which themselves stay as they were stored. */
export const outOfDateFileName = 'OUT-OF-DATE.txt'

export const hasOlderMethod = ({ method = 1 }: Pick<Results, 'method'>): boolean =>
  method < currentMethod

export const changedPatients = ({ changed, added, removed }: Staleness): number =>
  changed.length + added.length + removed.length

export const isOutOfDate = (staleness: Staleness): boolean =>
  staleness.olderMethod === true || changedPatients(staleness) > 0

export const olderMethodNotice =
  'These results are out of date: their intervals, p-values and verdict came from an older method, which could claim too much. Run the analysis again before you quote them.'

/** It names no patient, since it is exported. */
export function changedCohortNotice(staleness: Staleness): string | undefined {
  const counts = (['changed', 'added', 'removed'] as const)
    .filter((how) => staleness[how].length > 0)
    .map((how) => `${how}: ${staleness[how].length}`)
  return counts.length > 0
    ? `These results are out of date: the cohort is no longer as this run read it (patients ${counts.join(', ')}). Run the study again before you quote them.`
    : undefined
}
