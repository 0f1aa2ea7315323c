import { frontFitter } from '../../learning/front'
import { steps } from '../../learning/steps'
import { argMax, indices, mean } from '../../statistics/descriptive'
import { entryOf } from '../../table'
import { overallMembers } from './combination'
import { accuracyOf, discriminationOf, finiteOrNull } from '../scoring/discrimination'
import { blocksOf } from '../scoring/evaluation'
import { voteBySample } from './final-model'
import { fitterOf, heldOutOf, predictFit, trainingOf } from './fitting'
import { scoreOf } from './inner-folds'
import { foldsOf, isPooled, type Plan } from '../plan'
import type { Audit, Validation } from '../results'
import { thresholdOf } from './threshold'
import { type Block, pool, withThreshold } from '../splitting/samples'
import { repeatsOf } from '../splitting/schemes'

/** Leaks on purpose: selects on all patients, validates only the learner, and keeps the best variant. */
export function auditCandidate(plan: Plan, candidate: number): Block[] {
  const { arm, variants } = plan.candidates[candidate]
  const random = plan.random.fork('audit')
  const frontOfAll = frontFitter(
    trainingOf(plan, arm.columns, indices(plan.data.dataset.rowCount)),
    random,
  )
  const folds = [...indices(repeatsOf(plan.settings.validation[0]))].flatMap((repeat) =>
    foldsOf(plan, 0, repeat),
  )
  const tried = variants.map(({ pipeline }) => {
    const balancing = pipeline.steps.filter(({ use }) => entryOf(steps, use).stage === 'balancing')
    const preparing = pipeline.steps.filter((step) => !balancing.includes(step))
    const { columns } = frontOfAll({ ...pipeline, steps: preparing }).training
    const remainder = { ...pipeline, steps: balancing, selectors: [] }
    const tested = folds.map((fold, number) => {
      const fit = fitterOf(trainingOf(plan, columns, fold.training), random.fork(number))(remainder)
      const heldOut = heldOutOf(plan, columns, fold.heldOut)
      const block = { samples: heldOut.samples, predictions: predictFit(plan, fit, heldOut) }
      return { block, positiveShare: fit.positiveShare }
    })
    // A searched threshold also leaks on purpose: it is chosen on the held-out patients.
    const threshold = thresholdOf(plan, [
      {
        positiveShare: mean(tested.map(({ positiveShare }) => positiveShare)),
        training: pool(tested.map(({ block }) => block)),
      },
    ])
    return tested.map(({ block }) => withThreshold(block, threshold))
  })
  return tried[
    argMax(tried.map((own) => scoreOf(plan, blocksOf(own, { pooled: isPooled(plan, 0) }))))
  ]
}

export function auditOf(
  plan: Plan,
  leaked: readonly (readonly Block[])[],
  honest: Validation,
): Audit {
  const { outcome } = plan.samples
  const layout = { pooled: isPooled(plan, 0) }
  const discrimination = (folds: readonly Block[]): number =>
    discriminationOf(outcome, blocksOf(folds, layout)).value()
  const members = overallMembers(
    plan.settings,
    leaked.map((folds) => scoreOf(plan, blocksOf(folds, layout))),
  )
  const overall = leaked[0].map(({ samples }, fold) => ({
    samples,
    predictions: voteBySample(
      members.map((member) => leaked[member][fold].predictions),
      plan.settings.combine.vote,
      outcome.kind,
    ),
  }))
  return {
    description:
      'Biased: features were prepared and selected on all patients before cross-validation, and the best setting was picked by its own test score. Report the honest figure; this one shows only how much that protocol inflates it.',
    biased: discrimination(overall),
    honest: honest.overall.scores.discrimination.value,
    candidates: honest.candidates.map(({ arm, model, scores }, c) => ({
      arm,
      model,
      biased: discrimination(leaked[c]),
      honest: scores.discrimination.value,
      biasedAccuracy: finiteOrNull(accuracyOf(outcome, leaked[c])),
      honestAccuracy: scores.kind === 'classes' ? scores.accuracy.value : null,
    })),
  }
}
