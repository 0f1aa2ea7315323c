import * as z from 'zod'
import { modelKind, modelSchema } from './models'
import { outputCount } from './models/link'
import { areDistinct, index, limits, list, name } from './stored'
import { transformKind, transformSchema } from './transforms'

const role = z.enum(['feature', 'covariate'])

const shape = z.strictObject({
  outcome: z.discriminatedUnion('kind', [
    z.strictObject({
      kind: z.literal('classes'),
      classes: list(name, limits.classes).min(1),
      /** The classes that had training rows, in the model's order. The others get probability 0. */
      learned: list(index, limits.classes).min(1),
    }),
    z.strictObject({ kind: z.literal('survival') }),
  ]),
  /** The columns that prediction needs. A categorical column's reference level comes first. */
  inputs: list(
    z.strictObject({
      name,
      role,
      levels: list(name, limits.levels).min(1).optional(),
      /** The values that the study merged into a level, or took as missing where `name` is null. */
      merges: list(
        z.strictObject({ name: name.nullable(), values: list(name, limits.levels) }),
        limits.levels,
      ).optional(),
    }),
    limits.columns,
  ),
  transforms: list(transformSchema, 16),
  /** What the model reads, with its training mean and standard deviation after the transforms. */
  features: list(
    z.strictObject({ name, role, mean: z.number(), sd: z.number().nonnegative() }),
    limits.columns,
  ),
  /** What each selector did. Scores are those of the kept features, or of a whole ranking. */
  selection: list(
    z.strictObject({
      use: name,
      offered: index,
      kept: index,
      scores: list(z.strictObject({ name, score: z.number() }), limits.columns),
    }),
    100,
  ),
  learner: name,
  model: modelSchema,
  notes: list(name, limits.notes),
})
export type FittedPipeline = z.infer<typeof shape>

function transformsYieldFeatures({ inputs, transforms, features }: FittedPipeline): boolean {
  let names: string[] | undefined = inputs.map(({ name }) => name)
  for (const transform of transforms) {
    if (!names || !areDistinct(names)) return false
    names = transformKind(transform).yields(transform, new Set(names))
  }
  const available = new Set(names)
  return available.size === names?.length && features.every(({ name }) => available.delete(name))
}

function modelSuitsOutcome({ outcome, features, model }: FittedPipeline): boolean {
  if ((outcome.kind === 'survival') !== (model.link === 'risk')) return false
  if (outcome.kind === 'survival') return modelKind(model).fits(model, features.length, 1)
  const { classes, learned } = outcome
  const outputs = outputCount(model.link, learned.length)
  return (
    areDistinct(classes) &&
    areDistinct(learned) &&
    learned.every((label) => label < classes.length) &&
    outputs > 0 &&
    modelKind(model).fits(model, features.length, outputs)
  )
}

const when = ({ issues }: z.core.ParsePayload): boolean => issues.length === 0

/** Accepts only a pipeline whose every length and index is in range, so that it can be run as data. */
export const fittedPipeline = shape
  .refine(transformsYieldFeatures, {
    when,
    error: 'The inputs and transforms do not yield the features that the model reads',
  })
  .refine(modelSuitsOutcome, { when, error: 'The model does not match its features and outcome' })

/**
 * Whether the model stores patients' feature values, so that sharing the model would disclose them.
 */
export function holdsTrainingRows({ model }: FittedPipeline): boolean {
  return 'rows' in model
}
