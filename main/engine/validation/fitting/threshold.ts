import { mean } from '../../statistics/descriptive'
import type { Plan } from '../plan'
import type { Block } from '../splitting/samples'
import { isSearched, searchThreshold } from '../threshold-rules'
import { type FinalModel, voteBySample } from './final-model'

/** All that a threshold is chosen from. It comes from a fit's training patients alone. */
export interface ThresholdBasis {
  /** See `Fit.positiveShare`. */
  readonly positiveShare: number
  /** Predictions of the training patients, where the rule searches among them. */
  readonly training?: Block
}

function hasThreshold({ samples: { outcome } }: Plan): boolean {
  return outcome.kind === 'classes' && outcome.classes.length === 2
}

export function searchesThreshold(plan: Plan): boolean {
  return hasThreshold(plan) && isSearched(plan.settings.threshold)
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
  if (!isSearched(rule))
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
  if (isSearched(rule)) return `the one with the highest Youden's index ${among}`
  return isMajorityVote(plan, voterCount)
    ? 'a simple majority of the votes'
    : "the positive class's share of the training data, after any balancing, which is where calibrated probabilities have their highest Youden's index (or 0.5 for a model with no input)"
}

export function carryingThreshold(
  plan: Plan,
  model: FinalModel,
  value: number | undefined,
): FinalModel {
  if (value === undefined) return model
  return { ...model, threshold: { value, rule: describeRule(plan, model.members.length) } }
}
