import * as z from 'zod'
import type { Entry, Versioned } from '../table'
import type { Convention } from './convention'
import type { Discretisation } from './discretisation'
import type { Sample } from './sample'

/** One number, computed from a measure of type `M`: a matrix's sums, a distribution, a shape. */
export interface Feature<M> {
  /** IBSI's tag without the family's prefix, where IBSI has the feature. */
  readonly id: string
  readonly name: string
  /** IBSI's permanent identifier. */
  readonly ibsi?: string
  readonly pyradiomics?: string
  /** The formula, and what a high value means. */
  readonly doc: string
  /** In this convention, the feature is computed only if it is asked for by name. */
  readonly onRequestIn?: Convention
  /** Why the value can be missing. */
  readonly undefinedWhen?: string
  /** A length, an area or a volume, which is 0 for a region that is absent. */
  readonly isSize?: true
  /** For a shape feature: it also reads the image's values, so it depends on the sequence. */
  readonly readsValues?: true
  compute(measure: M, convention: Convention): number
}

/** Calls back with each measure of a sample, such as one matrix for each direction. */
export type Measuring<M> = (sample: Sample, visit: (measure: M) => void) => void

/** One column for each feature: its mean over a part's measures, and then over the parts. */
export interface Variant<M> {
  /** The suffix of the columns' names. */
  readonly suffix: string
  readonly parts: readonly Measuring<M>[]
}

/** The other settings that a family needs. */
export interface FamilyContext {
  readonly convention: Convention
  readonly discretise: Discretisation
  /** The re-segmentation range, on the unfiltered image. */
  readonly range?: readonly [number | null, number | null]
  /** The ids of the chosen features. */
  readonly chosen: readonly string[]
}

export interface Family<M = unknown, Params extends z.ZodObject = z.ZodObject>
  extends Entry<Params>, Versioned {
  readonly title: string
  /** The prefix of its features' readable names, as in "GLCM contrast". May be empty. */
  readonly shortTitle: string
  /** The prefix of IBSI's tags. */
  readonly tag: string
  /** PyRadiomics' feature class. */
  readonly pyradiomics?: string
  /** A shape family is measured once, on the unfiltered image. */
  readonly ofShape?: true
  /** Why there may be nothing to measure. */
  readonly absentWhen?: string
  readonly features: readonly Feature<M>[]
  /** Features that the parameters add, such as chosen percentiles. */
  addedFeatures?(params: z.output<Params>): Feature<M>[]
  /** Whether these features need grey levels, in a family where only some do. */
  readsLevels?(chosen: readonly string[]): boolean
  /**
   * Whether these features use no bin edges or percentiles, so that tiny rounding differences
   * cannot make them jump.
   */
  isContinuous?(chosen: readonly string[]): boolean
  /** Whether it can be measured in a sliding window. */
  readonly mappable?: true
  /** How far beyond the region it reads the image. */
  readonly marginMm?: number
  variants(params: z.output<Params>, context: FamilyContext): Variant<M>[]
}

export function family<M, Params extends z.ZodObject>(entry: Family<M, Params>): Family<M, Params> {
  return entry
}

/** The `features` parameter of every family. */
export function featureChoice(
  features: readonly { id: string; name: string }[],
): z.ZodOptional<z.ZodType<'all' | string[]>> {
  const ids = features.map(({ id }) => id)
  const labels = Object.fromEntries(features.map(({ id, name }) => [id, name]))
  return z
    .union([z.literal('all'), z.array(z.enum(ids).meta({ labels }))], {
      error: `give "all" or a list of: ${ids.join(', ')}`,
    })
    .describe("The features to compute. By default, the convention's standard set.")
    .optional()
}

/** The one variant of a family that measures a sample once. */
export function once<M>(measure: (sample: Sample) => M | null): Variant<M>[] {
  const part: Measuring<M> = (sample, visit) => {
    const measured = measure(sample)
    if (measured !== null) visit(measured)
  }
  return [{ suffix: '', parts: [part] }]
}
