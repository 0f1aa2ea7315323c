import * as z from 'zod'
import type { Predictors } from '../../learning/dataset'
import { type FittedPipeline, fittedPipeline } from '../../learning/fitted'
import { predictPipeline, predictSurvival } from '../../learning/predict'
import { argMax } from '../../statistics/descriptive'
import { percentileOf, riskScale } from './risk-scale'
import type { Prediction } from '../splitting/samples'
import { voting } from '../settings'

const member = z
  .strictObject({
    arm: z.string().max(100),
    model: z.string().max(100),
    pipeline: fittedPipeline,
    riskScale: riskScale.optional(),
  })
  .refine(
    (own) => (own.pipeline.outcome.kind === 'survival') === (own.riskScale !== undefined),
    'A survival model, and no other, has a risk scale',
  )
export type Member = z.infer<typeof member>

/** The classes that a pipeline predicts; none for survival. */
export function classesOf({ outcome }: FittedPipeline): readonly string[] {
  return outcome.kind === 'classes' ? outcome.classes : []
}

/** One fitted pipeline, or several that vote. */
export const finalModel = z.strictObject({
  members: z
    .array(member)
    .min(1)
    .max(600)
    .refine(
      (members) =>
        new Set(members.map(({ pipeline }) => JSON.stringify(classesOf(pipeline)))).size <= 1,
      'The members predict different outcomes',
    ),
  memberVote: voting,
  rowVote: voting,
  /** The days for which a survival model gives probabilities. */
  horizonsDays: z.array(z.number().positive()).max(20),
  /**
   * The threshold for two classes. Files of the first release have none, and predict the most
   * probable class.
   */
  threshold: z
    .strictObject({ value: z.number().min(0).max(1), rule: z.string().max(500) })
    .optional(),
})
export type FinalModel = z.infer<typeof finalModel>

type Voting = z.infer<typeof voting>

/** The weight of the mean probability in a majority vote: enough to break ties and no more. */
export const tieBreak = 1e-6

/**
 * Combines several predictions into one. Survival has no classes to vote for, so it always uses the
 * mean.
 */
export function vote(
  predictions: readonly Prediction[],
  by: Voting,
  kind: 'classes' | 'survival',
): Prediction {
  const [first] = predictions
  const count = predictions.length
  if (count === 1) return first
  // Average the differences from the first prediction, so that equal predictions stay exactly equal
  // and remain ties.
  const means = first.map(
    (own, k) => own + predictions.reduce((sum, other) => sum + (other[k] - own), 0) / count,
  )
  if (by === 'mean' || kind === 'survival') return means
  const votes = first.map(() => 0)
  for (const prediction of predictions) votes[argMax(prediction)]++
  return means.map((mean, k) => (1 - tieBreak) * (votes[k] / count) + tieBreak * mean)
}

export function voteBySample(
  voters: readonly (readonly Prediction[])[],
  by: Voting,
  kind: 'classes' | 'survival',
): Prediction[] {
  return voters[0].map((_, sample) =>
    vote(
      voters.map((voter) => voter[sample]),
      by,
      kind,
    ),
  )
}

/**
 * One prediction for each sample, given as its rows. By default, each row is a sample. A risk is a
 * percentile among the training patients, from 0 to 1, so 0.5 divides low risk from high risk.
 */
export function predictModel(
  { members, memberVote, rowVote, horizonsDays }: FinalModel,
  predictors: Predictors,
  samples: readonly (readonly number[])[] = Array.from(
    { length: predictors.rowCount },
    (_, row) => [row],
  ),
): { predictions: Prediction[]; notes: string[] } {
  const notes = new Set<string>()
  const { kind } = members[0].pipeline.outcome
  const voters = members.map(({ pipeline, riskScale: scale }) => {
    const predicted = predictPipeline(pipeline, predictors)
    for (const note of predicted.notes) notes.add(note)
    const [table, width] =
      predicted.kind === 'classes'
        ? [predicted.probabilities, classesOf(pipeline).length]
        : [
            horizonsDays.length > 0
              ? predictSurvival(pipeline, predictors, horizonsDays)
              : new Float64Array(),
            horizonsDays.length,
          ]
    const ofRow = (row: number): Prediction => [
      ...(predicted.kind === 'survival' && scale
        ? [percentileOf(scale, predicted.risks[row])]
        : []),
      ...table.subarray(row * width, (row + 1) * width),
    ]
    return samples.map((rows) => vote(rows.map(ofRow), rowVote, kind))
  })
  return { predictions: voteBySample(voters, memberVote, kind), notes: [...notes] }
}
