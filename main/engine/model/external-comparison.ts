import type { Random } from '../statistics/random'
import type { FinalModel } from '../validation/fitting/final-model'
import { addedValueOf } from '../validation/inference/added-value'
import { compare } from '../validation/inference/comparison'
import { defined, Resampling } from '../validation/inference/resampling'
import { noInformation } from '../validation/reference/baselines'
import type { AddedValue, Headline } from '../validation/results'
import { forecastScores } from '../validation/scoring/forecast-scores'
import { scoresByGroup, siteScoresOf } from '../validation/scoring/groups'
import { type Ranked, rankingOf } from '../validation/scoring/ranking'
import type {
  Difference,
  Estimate,
  ForecastScores,
  GroupScores,
  SiteScores,
} from '../validation/scoring/scores'
import {
  type Block,
  blocksByGroup,
  blocksWithin,
  type Prediction,
  type Samples,
  wholeBlock,
} from '../validation/splitting/samples'
import { fewestToSummarise } from './distribution'
import { referenceName } from './reference'

export const externalResamples = 1000

export interface ExternalSubgroup extends GroupScores {
  readonly variable: string
  /** The reference model's score in the same patients, and the model's gain over it. */
  readonly reference: Estimate | null
  readonly gain: Difference | null
}

/** Compares the model with the baselines and the reference model, in the new patients. */
export interface ExternalComparison {
  /** The baselines are not refitted here. The gain is the model's score minus the baseline's. */
  readonly baselines: readonly (Headline & { readonly name: string; readonly gain: Difference })[]
  /**
   * Null if the reference model could not be scored. With several sites, only patients of the same
   * site are compared.
   */
  readonly reference: {
    readonly variables: readonly string[]
    readonly alone: Estimate
    readonly model: Estimate
    readonly gain: Difference
  } | null
  readonly addedValue: AddedValue
  /** Null for one site. Here and in `subgroups`, a group that is too small to summarise is left out. */
  readonly sites: SiteScores | null
  readonly subgroups: readonly ExternalSubgroup[]
  /** The decisions and calibration in all the new patients. Older results have none. */
  readonly forecasts?: readonly ForecastScores[]
}

/** What the model is compared with, and the groups to compare them in. All lists are by sample. */
export interface Comparators {
  readonly baselines: readonly {
    readonly name: string
    readonly predictions: readonly Prediction[]
  }[]
  /**
   * The reference model's variables. Empty if the reference is chance, and null if it cannot be
   * scored.
   */
  readonly variables: readonly string[] | null
  /** Whether the model reads an image feature. If not, a gain cannot be due to the images. */
  readonly usesImages: boolean
  readonly sites?: readonly string[]
  readonly subgroups: readonly {
    readonly name: string
    readonly values: readonly (string | null)[]
  }[]
}

const blocksOf = (predictions: readonly Prediction[]): Block[] => [wholeBlock(predictions)]

const isLargeEnough = ({ patients }: GroupScores): boolean => patients >= fewestToSummarise

function subgroupsOf(
  { name: variable, values }: Comparators['subgroups'][number],
  model: readonly Block[],
  reference: readonly Block[] | undefined,
  resampling: Resampling,
  horizonsDays: readonly number[],
): ExternalSubgroup[] {
  const [own, ofReference] = [model, reference ?? []].map((blocks) => blocksByGroup(blocks, values))
  return scoresByGroup(model, values, resampling, horizonsDays)
    .filter(isLargeEnough)
    .map((group) => {
      const [first, second] = [own, ofReference].map((all) =>
        rankingOf(all.get(group.name) ?? [], resampling),
      )
      const score = defined(second.estimate)
      return { variable, ...group, reference: score, gain: score && compare(first, second) }
    })
}

export function compareExternally(
  samples: Samples,
  predictions: readonly Prediction[],
  { threshold, horizonsDays }: Pick<FinalModel, 'threshold' | 'horizonsDays'>,
  comparators: Comparators,
  random: Random,
): ExternalComparison {
  const { variables, usesImages } = comparators
  const resampling = new Resampling(samples, externalResamples, random.fork('resamples'))
  const model = [wholeBlock(predictions, threshold?.value)]
  const chance = blocksOf(predictions.map((own) => own.map(() => 0)))
  const all = [
    { name: noInformation, blocks: chance },
    ...comparators.baselines.map(({ name, predictions: own }) => ({ name, blocks: blocksOf(own) })),
  ]
  const metric = samples.outcome.kind === 'classes' ? 'auc' : 'c-index'
  const ranked = rankingOf(model, resampling)
  const baselines = all.map(({ name, blocks }) => {
    const own = rankingOf(blocks, resampling)
    return { name, metric, ...own.estimate, gain: compare(ranked, own) } as const
  })

  // The reference model cannot adjust for a site that it never saw, so compare only patients of the
  // same site.
  const sites = new Set(comparators.sites).size > 1 ? comparators.sites : undefined
  const withinSites = (blocks: readonly Block[]): Ranked =>
    rankingOf(sites ? blocksWithin(blocks, sites) : blocks, resampling)
  const informed = all.find(({ name }) => name === referenceName)?.blocks
  const [own, alone] = [model, informed ?? chance].map(withinSites)
  const reference =
    variables && defined(own.estimate)
      ? { variables, alone: alone.estimate, model: own.estimate, gain: compare(own, alone) }
      : null
  // The model must beat every baseline, because one may do better here than the whole reference
  // model, for example when the volumes are in another unit.
  const beatsAll = baselines.every(({ gain }) => gain.difference.low > 0)
  const bySite = sites && siteScoresOf(model, sites, resampling, horizonsDays)
  return {
    baselines,
    reference,
    addedValue:
      reference && usesImages && beatsAll
        ? addedValueOf(reference.model, reference.gain)
        : 'unproven',
    forecasts: forecastScores(model, resampling, horizonsDays),
    sites: bySite ? { ...bySite, each: bySite.each.filter(isLargeEnough) } : null,
    subgroups: comparators.subgroups.flatMap((variable) =>
      subgroupsOf(variable, model, informed, resampling, horizonsDays),
    ),
  }
}
