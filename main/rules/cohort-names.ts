import type { Patient } from '../contract/cohort'
import { naturally } from '../engine/natural-order'

export { naturally }

/** The order of a cohort's patients, on which its folds depend. */
export function byCode(a: Pick<Patient, 'code'>, b: Pick<Patient, 'code'>): number {
  return naturally(a.code, b.code) || (a.code < b.code ? -1 : 1)
}

/** Whether a cohort is one that Gyrus made, to keep the scans that a model was applied to. */
export const isAppliedCohort = (name: string): boolean => /^applied-[0-9a-f]{8}$/.test(name)

/** Whether a patient's code is one that Gyrus made to hide their id. */
export const isPseudonym = (code: string): boolean => /^P-[0-9A-F]{12}$/.test(code)
