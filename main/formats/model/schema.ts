import * as z from 'zod'
import { nyulScale, usesNyul } from '../../contract/preprocessing'
import { recipeSettings } from '../../contract/study'
import { survivalColumns } from '../../contract/tables'
import { index, limits, list, name } from '../../engine/learning/stored'
import { inputSummary } from '../../engine/model/distribution'
import { inputsOf } from '../../engine/model/inputs'
import { performance } from '../../engine/model/performance'
import { probe } from '../../engine/model/probe'
import { fittedReference } from '../../engine/model/reference'
import { protocolFault } from '../../engine/study/protocol'
import { classesOf, finalModel } from '../../engine/validation/fitting/final-model'
import { trainees } from './trainees'

// Every later release must read these shapes. Add only fields that are optional or have a default.
// Otherwise, raise the format's version and add a step to upgrade.ts.

const outcome = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('classes'),
    /** `values` are other table values that mean this class. */
    classes: list(z.strictObject({ name, values: list(name, limits.levels) }), limits.classes).min(
      2,
    ),
    /** The names under which a table may hold the class. */
    columns: list(name, 10),
  }),
  z.strictObject({
    kind: z.literal('survival'),
    /** A study's endpoint, or null where `columns` say how the training table recorded it. */
    endpoint: name.nullable(),
    columns: survivalColumns,
    /** Where given, the model predicts the classes long and short. */
    cutDays: z.number().positive().nullable(),
  }),
])

const recipe = z
  .strictObject({
    settings: recipeSettings,
    /** The version of each algorithm that computed the training features. */
    versions: z.record(name, index),
    scale: nyulScale.nullable(),
    /** The labels of the training masks. Empty if the recipe does not distinguish labels. */
    labels: list(z.strictObject({ value: index, name }), 10_000),
    /** Whether each label that names a class is a sample. */
    samplesLabels: z.boolean(),
  })
  .refine(({ settings }) => protocolFault(settings) === null, 'Its parts do not fit together')
  .refine(
    ({ settings, scale }) => usesNyul(settings.preprocessing) === (scale !== null),
    "A recipe with Nyul's standardisation, and no other, has an intensity scale",
  )

const shape = z.strictObject({
  name,
  question: name,
  gyrusVersion: name,
  seed: z.int(),
  /** Set if this is not the model that gave its run's headline. It says why. */
  notice: name.nullable(),
  /** Present where it was trained on synthetic patients. */
  synthetic: z.literal(true).optional(),
  outcome,
  /** How the training table named its rows, and whether rows with the same id voted. */
  rows: z.strictObject({ id: name, site: name.nullable(), vote: z.boolean() }),
  recipe: recipe.nullable(),
  performance,
  training: z.strictObject({
    patients: index,
    classPatients: list(index, limits.classes),
    events: index.nullable(),
    /** In the order of the model's inputs. */
    inputs: list(inputSummary, limits.columns),
  }),
  /** Absent in a file of version 1. */
  trainees: trainees.optional(),
  /** Absent in a file of version 1. */
  reference: fittedReference.optional(),
  /** Null if the model was withheld. */
  fitted: z.strictObject({ model: finalModel, probe }).nullable(),
})
export type ModelFile = z.infer<typeof shape>
export type ModelRecipe = z.infer<typeof recipe>

export function classNames({ outcome }: ModelFile): string[] {
  if (outcome.kind === 'classes') return outcome.classes.map((outcomeClass) => outcomeClass.name)
  return outcome.cutDays === null ? [] : ['long', 'short']
}

function partsAgree(file: ModelFile): boolean {
  const { fitted, reference, training } = file
  if (!fitted) return file.notice !== null
  const inputs = inputsOf(fitted.model)
  const models = [fitted, ...(reference?.baselines ?? [])].map(({ model }) => model)
  return (
    models.every(
      ({ members }) =>
        JSON.stringify(classesOf(members[0].pipeline)) === JSON.stringify(classNames(file)),
    ) &&
    (!fitted.model.threshold || classNames(file).length === 2) &&
    inputs.length === training.inputs.length &&
    inputs.every((input, j) => input.name === training.inputs[j].name)
  )
}

export const modelFile = shape.refine(partsAgree, {
  when: ({ issues }) => issues.length === 0,
  error: 'The model does not match its outcome and its summaries',
})
