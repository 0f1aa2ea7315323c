import * as z from 'zod'
import { sum } from '../statistics/descriptive'
import { normalTwoSided, z95 } from '../statistics/normal'
import type { FittedPipeline } from './fitted'
import { classPairs } from './models/link'
import type { LinearModel } from './models/linear'
import { LEAF, type TreesModel } from './models/trees'
import { byName } from './transforms/kind'

const named = { name: z.string(), role: z.enum(['feature', 'covariate']) }

/** A fitted model as data, in the columns' own units (after ComBat, where that was used). */
export const explanation = z.strictObject({
  /** One equation for each score: the log odds of `class` against `versus`, or else its softmax score. */
  weights: z
    .array(
      z.strictObject({
        class: z.string(),
        versus: z.string().optional(),
        intercept: z.number(),
        terms: z.array(z.strictObject({ ...named, perUnit: z.number(), perSd: z.number() })),
      }),
    )
    .optional(),
  /** For an increase of `per`: one unit of a covariate or a level, one standard deviation of a feature. */
  hazardRatios: z
    .array(
      z.strictObject({
        ...named,
        per: z.number(),
        perLabel: z.enum(['unit', 'sd']),
        ratio: z.number(),
        /** Wald's 95% interval and p-value, for an unpenalised model whose features were not selected. */
        low: z.number().optional(),
        high: z.number().optional(),
        p: z.number().optional(),
      }),
    )
    .optional(),
  /** A single tree's nodes, root first. Rows at or below a threshold go left. */
  tree: z
    .array(
      z.strictObject({
        size: z.number(),
        split: z
          .strictObject({ name: z.string(), threshold: z.number(), left: z.int(), right: z.int() })
          .optional(),
        /** One for each of the pipeline's classes. */
        probabilities: z.array(z.number()).optional(),
        risk: z.number().optional(),
        /** A leaf's risk group, from 1 for the lowest risk. */
        group: z.int().optional(),
      }),
    )
    .optional(),
  /** Greatest first, summing to 1. */
  importances: z.array(z.strictObject({ ...named, importance: z.number() })).optional(),
})
export type Explanation = z.infer<typeof explanation>

interface Scale {
  readonly centre: number
  readonly unit: number
}

/** For each feature: original value = centre + unit × the value that the model reads. */
function scalesOf({ features, transforms }: FittedPipeline): Scale[] {
  const scales = byName(transforms.flatMap((each) => (each.kind === 'rescale' ? each.columns : [])))
  return features.map(({ name }) => scales.get(name) ?? { centre: 0, unit: 1 })
}

function weightsOf(
  fitted: FittedPipeline,
  model: LinearModel,
  classes: string[],
): Explanation['weights'] {
  const scales = scalesOf(fitted)
  const pairs = classPairs(classes.length)
  return model.weights.map((row, output) => {
    const terms = fitted.features.map(({ name, role, sd }, j) => ({
      name,
      role,
      perUnit: row[j] / scales[j].unit,
      perSd: row[j] * sd,
    }))
    const shift = sum(terms.map(({ perUnit }, j) => perUnit * scales[j].centre))
    const subject =
      model.link === 'pairwise'
        ? { class: classes[pairs[output][1]], versus: classes[pairs[output][0]] }
        : { class: classes[output] }
    return { ...subject, intercept: model.intercepts[output] - shift, terms }
  })
}

function hazardRatiosOf(fitted: FittedPipeline, model: LinearModel): Explanation['hazardRatios'] {
  const scales = scalesOf(fitted)
  const encodings = fitted.transforms.flatMap((each) =>
    each.kind === 'indicators' ? each.columns : [],
  )
  const levels = byName(encodings.flatMap(({ indicators }) => indicators))
  const ratioOf = (logRatio: number): number => Math.min(Math.exp(logRatio), Number.MAX_VALUE)
  return fitted.features.map(({ name, role, sd }, j) => {
    const { unit } = scales[j]
    const perLabel = role === 'covariate' || levels.has(name) ? 'unit' : 'sd'
    const per = perLabel === 'unit' ? 1 : sd * unit
    const logRatio = (model.weights[0][j] * per) / unit
    const error = ((model.standardErrors?.[j] ?? 0) * per) / unit
    const interval = error > 0 && {
      low: ratioOf(logRatio - z95 * error),
      high: ratioOf(logRatio + z95 * error),
      p: normalTwoSided(logRatio / error),
    }
    return { name, role, per, perLabel, ratio: ratioOf(logRatio), ...interval }
  })
}

function nodesOf(fitted: FittedPipeline, { trees: [tree] }: TreesModel): Explanation['tree'] {
  const { outcome, features } = fitted
  const scales = scalesOf(fitted)
  return tree.feature.map((j, node) => {
    const shareOf = (place: number, count: number): number =>
      place < 0 ? 0 : tree.value[node * count + place]
    const prediction =
      outcome.kind === 'survival'
        ? { risk: tree.value[node] }
        : {
            probabilities: outcome.classes.map((_, label) =>
              shareOf(outcome.learned.indexOf(label), outcome.learned.length),
            ),
          }
    const common = { size: tree.size[node], ...prediction }
    if (j === LEAF) return { ...common, ...(tree.group && { group: tree.group[node] }) }
    const { centre, unit } = scales[j]
    // Undoing the scaling adds rounding error. A threshold that is only rounding error is set to 0.
    const exact = centre + unit * tree.threshold[node]
    const threshold =
      Math.abs(exact) < 1e-11 * (Math.abs(centre) + unit * features[j].sd)
        ? 0
        : Number(exact.toPrecision(10))
    return {
      ...common,
      split: { name: features[j].name, threshold, left: node + 1, right: tree.right[node] },
    }
  })
}

/** Unscaled importances, for the models that provide them. */
function strengthsOf({ model, features }: FittedPipeline): number[] {
  const sizeOf = (rows: number[][], j: number): number => sum(rows.map((row) => Math.abs(row[j])))
  switch (model.kind) {
    case 'linear':
      return features.map(({ sd }, j) => sd * sizeOf(model.weights, j))
    case 'trees':
      return model.gains
    case 'blend':
      return model.importances
    case 'gaussian':
      return features.map(({ mean, sd }, j) =>
        sum(model.priors.map((prior, k) => prior * ((model.means[k][j] - mean) / (sd || 1)) ** 2)),
      )
    case 'network': {
      const outgoing = model.hidden.intercepts.map((_, unit) => sizeOf(model.output.weights, unit))
      return features.map(
        ({ sd }, j) =>
          sd * sum(model.hidden.weights.map((row, unit) => Math.abs(row[j]) * outgoing[unit])),
      )
    }
    default:
      return []
  }
}

export function importancesOf(fitted: FittedPipeline): Explanation['importances'] {
  const strengths = strengthsOf(fitted)
  const total = sum(strengths)
  if (!(total > 0)) return undefined
  return fitted.features
    .map(({ name, role }, j) => ({ name, role, importance: strengths[j] / total }))
    .sort((a, b) => b.importance - a.importance)
}

export function explainPipeline(fitted: FittedPipeline): Explanation {
  const { model, outcome } = fitted
  const explained: Explanation = {}
  if (model.kind === 'linear') {
    if (outcome.kind === 'survival') explained.hazardRatios = hazardRatiosOf(fitted, model)
    else
      explained.weights = weightsOf(
        fitted,
        model,
        outcome.learned.map((label) => outcome.classes[label]),
      )
  }
  if (
    model.kind === 'trees' &&
    model.rate === 1 &&
    model.link !== 'pairwise' &&
    model.trees.length === 1
  )
    explained.tree = nodesOf(fitted, model)
  const importances = importancesOf(fitted)
  return importances ? { ...explained, importances } : explained
}
