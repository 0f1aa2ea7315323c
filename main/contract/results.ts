import type { Results } from '../engine/validation/results'

export type { FinalModel } from '../engine/validation/fitting/final-model'
export type { Equation, Term } from '../engine/validation/formula/formula'
export type { Nomogram, NomogramAxis, WrittenModel } from '../engine/validation/formula/nomogram'
export type * from '../engine/validation/result-parts'
export type * from '../engine/validation/results'
export type * from '../engine/validation/scoring/scores'
export type { AnalysisSettings } from '../engine/validation/settings'
export type { Analysed } from '../engine/validation/summary/summarise'

/** The part of the results that does not grow with the cohort. */
export type Conclusion = Pick<Results, 'headline' | 'verdict' | 'warnings'>
