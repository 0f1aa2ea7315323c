import { InputError } from '../../input-error'
import { choicesIn, tableOf } from '../../learning/obstacles'
import { defaultLearner, type PipelineSettings, pipelineSettings } from '../../learning/settings'
import { plainIssues } from '../../plain-issues'
import { entryOf } from '../../table'
import type { ModelSettings, Tuning } from '../settings'

export type NamedModel = ModelSettings & { readonly name: string }

/** One combination of a model's tuned parameters. */
export interface Variant {
  /** In the order of `tune`. */
  readonly values: Tuning['values']
  readonly pipeline: PipelineSettings
}

const mostVariants = 500

/** Gives every model a learner and a name of its own. */
export function namedModels(models: readonly ModelSettings[]): NamedModel[] {
  const listed = models.length > 0 ? models : [{ ...pipelineSettings.parse({}), tune: [] }]
  const taken = new Set(models.flatMap(({ name }) => name ?? []))
  return listed.map((model: ModelSettings) => {
    const learner = model.learner ?? defaultLearner
    let name = model.name ?? learner.use
    for (let count = 2; !model.name && taken.has(name); count++) name = `${learner.use} ${count}`
    taken.add(name)
    return { ...model, name, learner }
  })
}

function withValue(
  pipeline: PipelineSettings,
  { entry, parameter }: Tuning,
  value: unknown,
  model: string,
): PipelineSettings {
  const refuse = (cause: string): never => {
    throw new InputError(
      `The model "${model}" cannot tune "${parameter}" of "${entry}": ${cause}.`,
      { action: 'Change what is tuned', setting: '.tune' },
    )
  }
  const copy = structuredClone(pipeline)
  const uses = choicesIn(copy, '').filter(([, { use }]) => use === entry)
  if (uses.length !== 1)
    refuse(`it must use "${entry}" exactly once, and uses it ${uses.length} times`)
  const known = Object.keys(entryOf(tableOf(entry), entry).params.shape)
  if (!known.includes(parameter)) refuse(`its parameters are: ${known.join(', ') || 'none'}`)
  Object.assign(uses[0][1], { [parameter]: value })
  const parsed = pipelineSettings.safeParse(copy, plainIssues)
  return parsed.success
    ? parsed.data
    : refuse(
        `the value ${String(value)} does not suit it. ${parsed.error.issues[0].message.replace(/\.$/, '')}`,
      )
}

export function variantsOf({ name, tune, ...pipeline }: NamedModel): Variant[] {
  const count = tune.reduce((product, { values }) => product * values.length, 1)
  if (count > mostVariants) {
    throw new InputError(
      `The model "${name}" tunes ${count} combinations of values, and the most is ${mostVariants}.`,
      { action: 'Try fewer', setting: '.tune' },
    )
  }
  let variants: Variant[] = [{ values: [], pipeline }]
  for (const tuning of tune) {
    variants = variants.flatMap((variant) =>
      tuning.values.map((value) => ({
        values: [...variant.values, value],
        pipeline: withValue(variant.pipeline, tuning, value, name),
      })),
    )
  }
  return variants
}

/**
 * Makes ComBat leave a new site as it is. Inner folds and permutations are drawn many times, and
 * one that happens to hold out all of a small site must not stop the run.
 */
export function withNewSitesUnadjusted<Pipeline extends PipelineSettings>(
  pipeline: Pipeline,
): Pipeline {
  const steps = pipeline.steps.map((step) =>
    'newSite' in step ? { ...step, newSite: 'leave' } : step,
  )
  return { ...pipeline, steps }
}
