import { type Contributions, contributions } from '../../learning/contributions'
import type { FittedPipeline } from '../../learning/fitted'
import { importancesOf } from '../../learning/explain'
import { transformPipeline } from '../../learning/model-inputs'
import { evenlySpaced, indices, mean, placesOf, ranks, sum } from '../../statistics/descriptive'
import type { FinalModel } from '../fitting/final-model'
import { columnsReadBy, type HeldOut, heldOutOf } from '../fitting/fitting'
import type { Plan } from '../plan'
import { scoredClasses } from '../scoring/discrimination'
import type { CohortContributions } from '../result-parts'

/** A cohort of more than `mostSamples` is thinned to `thinnedSamples`. */
const [mostSamples, thinnedSamples] = [800, 500]
const mostFeatures = 15
const mostClasses = 6

interface Part {
  readonly name: string
  readonly contributions: number[]
  readonly values: number[]
}

const sizeOf = (part: Pick<Part, 'contributions'>): number => mean(part.contributions.map(Math.abs))

/** One model's contributions. A sample with several rows gets their mean. */
function partsOf(
  pipeline: FittedPipeline,
  { predictors, rows }: HeldOut,
  towards: number | undefined,
  leading: readonly string[],
): { scale: Contributions['scale']; parts: Part[] } {
  const own = (importancesOf(pipeline) ?? pipeline.features).map(({ name }) => name)
  const ranked = new Set([...leading.filter((name) => own.includes(name)), ...own])
  const only = new Set([...ranked].slice(0, mostFeatures))
  const { names, values, scale } = contributions(pipeline, predictors, { towards, only })
  const { columns } = transformPipeline(pipeline, predictors)
  const parts = names.map((name, j) => ({
    name,
    contributions: rows.map((sample) => mean(sample.map((row) => values[row][j]))),
    values: rows.map((sample) => mean(sample.map((row) => columns[j].values[row]))),
  }))
  return { scale, parts }
}

/** From 0 for the lowest value to 1 for the highest, even if those values are tied. */
function percentilesOf(values: readonly number[]): number[] {
  const own = ranks(values)
  const [low, high] = [Math.min(...own), Math.max(...own)]
  return Array.from(own, (rank) => Number(((rank - low) / (high - low || 1)).toFixed(3)))
}

function meanShares(byMember: readonly (readonly Part[])[]): Part[] {
  const shares = byMember.flatMap((parts) => {
    const total = byMember.length * sum(parts.map(sizeOf)) || 1
    return parts.map((part) => ({
      ...part,
      contributions: part.contributions.map((own) => own / total),
    }))
  })
  return [...placesOf(shares.map(({ name }) => name)).values()].map((places) => {
    const first = shares[places[0]]
    const totalOf = (sample: number): number =>
      sum(places.map((place) => shares[place].contributions[sample]))
    return { ...first, contributions: first.values.map((_, sample) => totalOf(sample)) }
  })
}

/**
 * Some models need a new prediction for each column's contribution. For them, the `leading` columns
 * are computed first.
 */
export function cohortContributions(
  plan: Plan,
  model: FinalModel,
  leading: readonly string[],
): CohortContributions {
  const { members } = model
  const { outcome, rows } = plan.samples
  const given = heldOutOf(
    plan,
    columnsReadBy(plan, model),
    Int32Array.from(
      evenlySpaced(
        indices(rows.length),
        rows.length > mostSamples ? thinnedSamples : mostSamples,
      ).flatMap((sample) => rows[sample]),
    ),
  )
  const labels =
    outcome.kind === 'classes' ? scoredClasses(outcome).slice(0, mostClasses) : [undefined]
  const byOutcome = labels.map((label) =>
    members.map(({ pipeline }) => partsOf(pipeline, given, label, leading)),
  )
  const outcomes = byOutcome.map((byMember, n) => {
    const parts =
      members.length > 1 ? meanShares(byMember.map((own) => own.parts)) : byMember[0].parts
    const features = parts
      .map((part) => ({ ...part, size: sizeOf(part) }))
      .filter(({ size }) => size > 0)
      .sort((a, b) => b.size - a.size)
      .slice(0, mostFeatures)
      .map(({ name, size, contributions: own, values }) => ({
        name,
        size,
        contributions: own.map((value) => Number(value.toPrecision(4)) + 0),
        percentiles: percentilesOf(values),
      }))
    return { class: outcome.kind === 'classes' ? outcome.classes[labels[n] ?? 0] : null, features }
  })
  return {
    scale: members.length > 1 ? 'share' : byOutcome[0][0].scale,
    samples: given.samples,
    columns: new Set(members.flatMap(({ pipeline }) => pipeline.features.map(({ name }) => name)))
      .size,
    outcomes,
  }
}
