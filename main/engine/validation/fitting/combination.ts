import { argMax, mean } from '../../statistics/descriptive'
import type { AnalysisSettings } from '../settings'

type Settings = Pick<AnalysisSettings, 'models' | 'combine'>

// Candidates are numbered by arm and then by model, and `scores` has one for each.

/**
 * The candidates that give one arm's prediction: all its models if they vote, or else the best one.
 */
export function armMembers(
  { models, combine }: Settings,
  scores: readonly number[],
  arm: number,
): number[] {
  const own = models.map((_, model) => arm * models.length + model)
  return combine.models === 'vote' ? own : [own[argMax(own.map((candidate) => scores[candidate]))]]
}

/** The candidates whose vote is the prediction of the whole procedure. */
export function overallMembers(settings: Settings, scores: readonly number[]): number[] {
  const arms = Array.from({ length: scores.length / settings.models.length }, (_, arm) =>
    armMembers(settings, scores, arm),
  )
  if (settings.combine.arms === 'vote') return arms.flat()
  return arms[argMax(arms.map((members) => mean(members.map((candidate) => scores[candidate]))))]
}

export function involvesChoice({ models, combine }: Settings, armCount: number): boolean {
  return (
    (combine.models === 'choose' && models.length > 1) ||
    (combine.arms === 'choose' && armCount > 1)
  )
}
