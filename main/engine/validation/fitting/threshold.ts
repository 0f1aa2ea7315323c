import { learners } from '../../learning/learners'
import { steps } from '../../learning/steps'
import { entryOf } from '../../table'
import { mean } from '../../statistics/descriptive'
import type { Plan } from '../plan'
import type { Block } from '../splitting/samples'
import { searchThreshold } from '../threshold-rules'
import { type FinalModel, voteBySample } from './final-model'

/** Everything that a threshold is chosen from. It comes only from a fit's training patients. */
export interface ThresholdBasis {
  /** See `Fit.positiveShare`. */
  readonly positiveShare: number
  /** Predictions of the training patients, where the rule searches among them. */
  readonly training?: Block
}

function hasThreshold({ samples: { outcome } }: Plan): boolean {
  return outcome.kind === 'classes' && outcome.classes.length === 2
}

/** Whether the positive class's share of the training rows is a sound threshold for every model. */
function canUseShare({ candidates, settings }: Plan): boolean {
  // In leave-one-out without rebalancing, the share gives away the held-out class. A probability
  // that moves in steps, as that of k-NN does, could then always fall on the right side of it.
  if (settings.validation.some(({ rebalance }) => rebalance === false)) return false
  return candidates.every(({ variants }) =>
    variants.every(({ pipeline: { learner, steps: used } }) => {
      const isBalanced = used.some(({ use }) => entryOf(steps, use).stage === 'balancing')
      return (
        !learner ||
        (entryOf(learners, learner.use).followsClassShares?.(learner, isBalanced) ?? true)
      )
    }),
  )
}

/** Whether the threshold is searched for among predictions of the training patients. */
export function searchesThreshold(plan: Plan): boolean {
  const rule = plan.settings.threshold
  if (!hasThreshold(plan)) return false
  if (rule.use !== 'youden') return rule.use !== 'fixed'
  return rule.from ? rule.from === 'inner-folds' : !canUseShare(plan)
}

/** A majority vote gives a share of votes, which is not a probability. */
function isMajorityVote({ settings: { combine }, samples }: Plan, voterCount: number): boolean {
  return (
    (combine.vote === 'majority' && voterCount > 1) ||
    (combine.rows === 'majority' && samples.rows.some((rows) => rows.length > 1))
  )
}

/** The threshold of one fit, or of the vote of several. Only an outcome of two classes has one. */
export function thresholdOf(plan: Plan, voters: readonly ThresholdBasis[]): number | undefined {
  const { outcome } = plan.samples
  const { threshold: rule, combine } = plan.settings
  if (outcome.kind !== 'classes' || !hasThreshold(plan)) return undefined
  if (rule.use === 'fixed') return rule.value
  if (!searchesThreshold(plan))
    return isMajorityVote(plan, voters.length) ? 0.5 : mean(voters.map((own) => own.positiveShare))
  const blocks = voters.flatMap(({ training }) => training ?? [])
  const predictions = voteBySample(
    blocks.map((block) => block.predictions),
    combine.vote,
    'classes',
  )
  return searchThreshold(
    rule,
    predictions.map(([, positive]) => positive),
    blocks[0].samples.map((sample) => outcome.labels[sample]),
  )
}

/** The rule in words that follow "The threshold is". */
function describeRule(plan: Plan, voterCount: number): string {
  const { threshold: rule, inner } = plan.settings
  const among = `in ${inner.folds} inner folds of the training patients`
  if (rule.use === 'fixed') return 'fixed by the study'
  if (rule.use !== 'youden')
    return `the most ${rule.use === 'sensitivity' ? 'specific' : 'sensitive'} one with a ${rule.use} of at least ${rule.target} ${among}`
  if (searchesThreshold(plan)) return `the one with the highest Youden's index ${among}`
  return isMajorityVote(plan, voterCount)
    ? 'a simple majority of the votes'
    : "the positive class's share of the training data, after any balancing, which is where calibrated probabilities have their highest Youden's index (a model with no input predicts the more common class)"
}

export function withFinalThreshold(
  plan: Plan,
  model: FinalModel,
  value: number | undefined,
): FinalModel {
  if (value === undefined) return model
  return { ...model, threshold: { value, rule: describeRule(plan, model.members.length) } }
}
