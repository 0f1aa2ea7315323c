import type { Column, Predictors } from '../../learning/dataset'
import type { FittedPipeline } from '../../learning/fitted'
import { transformPipeline } from '../../learning/model-inputs'
import { cumulativeHazard } from '../../learning/models/hazard'
import { type LinearModel, linearScores } from '../../learning/models/linear'
import { valuesOf } from '../../learning/training'
import { byName } from '../../learning/transforms/kind'
import { moments } from '../../learning/vectors'
import { sum } from '../../statistics/descriptive'
import { classesOf } from '../fitting/final-model'

/**
 * What one input adds to a score. It takes the raw value, before any scaling, imputation or ComBat.
 */
export type Term = {
  readonly name: string
  readonly role: Column['role']
  /** What is added instead if the value is missing. */
  readonly missing: number
} & (
  | { readonly coefficient: number }
  | {
      /** The first is the reference, which adds 0. */
      readonly levels: readonly { readonly name: string; readonly adds: number }[]
      /** What is added for a level that was rare or absent in training. */
      readonly other: number
    }
)

/** score = intercept + what each term adds. */
export interface Equation {
  /** The class whose score this is. Null for survival. */
  readonly class: string | null
  /** ComBat gives each site an equation of its own. */
  readonly site: string | null
  readonly intercept: number
  readonly terms: readonly Term[]
}

export interface Formula {
  /**
   * - `logistic`: the probability of the class is 1 / (1 + exp(−score)).
   * - `softmax`: it is exp(score), over the sum of that for all classes.
   * - `cox`: survival is the baseline's to the power of exp(score).
   */
  readonly link: 'logistic' | 'softmax' | 'cox'
  readonly equations: readonly Equation[]
  /** Survival at a score of 0, on each horizon. */
  readonly baseline: readonly { readonly day: number; readonly survival: number }[]
}

/** A longer formula is of no use on paper. Principal components can need hundreds of inputs. */
const mostInputs = 40

/**
 * An input, with a typical value and the other values to test it at. The last test value is always
 * missing.
 */
interface Trial {
  readonly input: FittedPipeline['inputs'][number]
  readonly typical: number
  readonly tried: readonly number[]
}

function trialOf(input: Trial['input'], column: Column | undefined): Trial {
  // The code after the last level represents a level that the pipeline does not know.
  if (input.levels)
    return { input, typical: 0, tried: [...input.levels.map((_, code) => code + 1), NaN] }
  const { mean, sd } = moments(column?.values.filter(Number.isFinite) ?? Float64Array.of(0))
  return { input, typical: mean, tried: [mean + (sd || 1), NaN] }
}

/** A typical row, and then rows that each differ from it in one input. */
function rowsOf(trials: readonly Trial[], site: string | null): Predictors {
  const rowCount = 1 + sum(trials.map(({ tried }) => tried.length))
  let next = 1
  const columns = trials.map(({ input: { name, role, levels }, typical, tried }) => {
    const values = new Float64Array(rowCount).fill(typical)
    values.set(tried, next)
    next += tried.length
    return { name, role, values, levels: levels && [...levels, '\0'] }
  })
  return {
    rowCount,
    columns,
    sites: site === null ? undefined : new Array<string>(rowCount).fill(site),
  }
}

/** Derives the equation from the scores of the rows that `rowsOf` made. */
function equationOf(
  trials: readonly Trial[],
  scores: Float64Array,
): Pick<Equation, 'intercept' | 'terms'> {
  let intercept = scores[0]
  let next = 1
  const terms = trials.map(({ input: { name, role, levels }, typical, tried }): Term => {
    const changes = tried
      .map(() => scores[next++] - scores[0])
      .map((change) => (Math.abs(change) < 1e-12 ? 0 : change))
    const missing = changes[changes.length - 1]
    if (levels) {
      const added = levels.map((level, code) => ({ name: level, adds: code && changes[code - 1] }))
      return { name, role, levels: added, other: changes[levels.length - 1], missing }
    }
    const coefficient = changes[0] / (tried[0] - typical)
    intercept -= coefficient * typical
    return { name, role, coefficient, missing: missing + coefficient * typical + 0 }
  })
  return { intercept, terms }
}

/**
 * The scores for each equation. Two classes have one equation, for the log odds of the second
 * class.
 */
function equationScores(
  pipeline: FittedPipeline,
  model: LinearModel,
  predictors: Predictors,
): Float64Array[] {
  const columns = valuesOf(transformPipeline(pipeline, predictors))
  const scores = linearScores(model, columns, predictors.rowCount)
  return scores.length === 2 ? [scores[1].map((score, row) => score - scores[0][row])] : scores
}

/**
 * Writes a regression and its preprocessing as one formula. Within a site, every step is linear in
 * each input, so the terms are found by changing one input at a time. Undefined if the model is not
 * a short regression.
 */
export function formulaOf(
  pipeline: FittedPipeline,
  columns: readonly Column[],
  horizonsDays: readonly number[],
): Formula | undefined {
  const { model, inputs, transforms, outcome } = pipeline
  const classes =
    outcome.kind === 'classes' ? outcome.learned.map((k) => classesOf(pipeline)[k]) : []
  const isByPairs = model.link === 'pairwise' && classes.length > 2
  if (model.kind !== 'linear' || isByPairs || inputs.length > mostInputs) return undefined
  const named = byName(columns)
  const trials = inputs.map((input) => trialOf(input, named.get(input.name)))
  const sites = transforms.find((own) => own.kind === 'harmonise')?.sites ?? [null]
  const subjects = classes.length === 2 ? classes.slice(1) : classes
  const equations = sites.flatMap((site) =>
    equationScores(pipeline, model, rowsOf(trials, site)).map((scores, k) => ({
      class: subjects.at(k) ?? null,
      site,
      ...equationOf(trials, scores),
    })),
  )
  const { baseline } = model
  if (!baseline)
    return { link: classes.length === 2 ? 'logistic' : 'softmax', equations, baseline: [] }
  const survivalOn = (day: number): number =>
    Math.exp(-cumulativeHazard(baseline.grid, baseline.hazard, day))
  return {
    link: 'cox',
    equations,
    baseline: horizonsDays.map((day) => ({ day, survival: survivalOn(day) })),
  }
}
