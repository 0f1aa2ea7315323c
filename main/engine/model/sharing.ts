import { holdsTrainingRows } from '../learning/fitted'
import { gridFor } from '../learning/models/hazard'
import { byName } from '../learning/transforms/kind'
import { indices } from '../statistics/descriptive'
import type { FinalModel } from '../validation/fitting/final-model'
import { fitterOf, modelOf, trainingOf } from '../validation/fitting/fitting'
import { withFinalThreshold } from '../validation/fitting/threshold'
import type { Plan } from '../validation/plan'
import type { CandidateResult, Results } from '../validation/results'
import { defaultHorizons } from '../validation/scoring/survival-scores'
import { momentsOf, roundedTo } from './distribution'
import { mapTransforms } from './inputs'

export function holdsRows({ members }: FinalModel): boolean {
  return members.some(({ pipeline }) => holdsTrainingRows(pipeline))
}

/** The best-validated candidate that holds no training row, as it was fitted to all patients. */
export function substituteOf(
  plan: Plan,
  { validations: [{ candidates }], fits }: Results,
): { model: FinalModel; result: CandidateResult } | undefined {
  const scoreOf = (c: number): number => candidates[c].scores.discrimination.value
  const rows = indices(plan.data.dataset.rowCount)
  for (const c of [...indices(candidates.length)].sort((a, b) => scoreOf(b) - scoreOf(a))) {
    const { arm, model, variants } = plan.candidates[c]
    const chosen = variants.find(({ values }) =>
      values.every((value, n) => value === fits[c].tuned[n].value),
    )
    if (!chosen) throw new Error('The results are not of this analysis')
    const fitter = fitterOf(trainingOf(plan, arm.columns, rows), plan.random.fork('final'))
    const own = modelOf(plan, [{ ...fitter(chosen.pipeline), arm: arm.name, model: model.name }])
    if (!holdsRows(own))
      return { model: withFinalThreshold(plan, own, fits[c].threshold), result: candidates[c] }
  }
  return undefined
}

/** The default horizons are deciles, which can equal a patient's own time, so they are rounded. */
function sharedHorizons({ samples: { outcome } }: Plan, horizonsDays: number[]): number[] {
  if (outcome.kind === 'classes' || defaultHorizons(outcome).join() !== horizonsDays.join())
    return horizonsDays
  const { stepDays } = gridFor(outcome)
  const steps = horizonsDays.map((day) => Math.max(1, Math.round(day / stepDays)))
  return [...new Set(steps)].map((count) => roundedTo(count * stepDays, stepDays))
}

/**
 * Removes what a shared model need not disclose: the selectors' scores, and the last digits of each
 * imputed median, which is one patient's own value.
 */
export function forSharing(model: FinalModel, plan: Plan): FinalModel {
  const columns = byName(plan.data.dataset.columns)
  const roundedMedian = (name: string, value: number): number => {
    const column = columns.get(name)
    return column ? roundedTo(value, momentsOf(column).sd / 1000) : value
  }
  const { members } = mapTransforms(model, (transform) =>
    transform.kind === 'fill'
      ? {
          ...transform,
          columns: transform.columns.map(({ name, value }) => ({
            name,
            value: roundedMedian(name, value),
          })),
        }
      : transform,
  )
  return {
    ...model,
    members: members.map((own) => ({ ...own, pipeline: { ...own.pipeline, selection: [] } })),
    horizonsDays: sharedHorizons(plan, model.horizonsDays),
  }
}
