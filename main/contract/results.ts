import type { Results } from '../engine/validation/results'

export type { FinalModel } from '../engine/validation/final-model'
export type * from '../engine/validation/results'
export type * from '../engine/validation/scores'
export type { AnalysisSettings } from '../engine/validation/settings'
export type { Analysed } from '../engine/validation/summarise'

/** The part of the results that does not grow with the cohort. */
export type Conclusion = Pick<Results, 'headline' | 'verdict' | 'warnings'>
