import type { Column } from '../../learning/dataset'
import { pipelineSettings } from '../../learning/settings'
import type { Random } from '../../statistics/random'
import type { CohortData } from '../cohort-data'
import { type Fit, fitterOf, trainingOf } from '../fitting/fitting'
import type { Plan } from '../plan'
import { clinicalVariables, volumeVariables } from './variables'

export interface Baseline {
  readonly name: string
  readonly columns: readonly Column[]
}

export const noInformation = 'no information'
export const volumeOnly = 'volume only'

export function baselinesOf(data: CohortData): Baseline[] {
  const informed = [
    { name: 'clinical only', columns: clinicalVariables(data) },
    { name: volumeOnly, columns: volumeVariables(data) },
  ]
  return [
    { name: noInformation, columns: [] },
    ...informed.filter(({ columns }) => columns.length > 0),
  ]
}

/**
 * Fits a plain logistic or Cox regression. The default model is exactly that when it has no
 * features.
 */
export function fitBaseline(
  plan: Plan,
  columns: readonly Column[],
  rows: Int32Array,
  random: Random,
): Fit {
  return fitterOf(trainingOf(plan, columns, rows), random)(pipelineSettings.parse({}))
}
