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
  /** The reference model on the same patients, and the model less the reference. */
  readonly reference: Estimate | null
  readonly gain: Difference | null
}

/** The model against what is known without its features, on the new patients. */
export interface ExternalComparison {
  /** As they were fitted to the training patients. The gain is the model less the baseline. */
  readonly baselines: readonly (Headline & { readonly name: string; readonly gain: Difference })[]
  /** Null where the reference could not be scored. With several sites, pairs are formed within each. */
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

/** All lists are by sample. */
export interface Rivals {
  readonly baselines: readonly {
    readonly name: string
    readonly predictions: readonly Prediction[]
  }[]
  /** The reference's variables: none if it is chance, and null if it cannot be scored. */
  readonly variables: readonly string[] | null
  /** Without one, whatever the model gains is not due to images. */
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
  { name: variable, values }: Rivals['subgroups'][number],
  model: readonly Block[],
  reference: readonly Block[] | undefined,
  resampling: Resampling,
  horizonsDays: readonly number[],
): ExternalSubgroup[] {
  const [own, rival] = [model, reference ?? []].map((blocks) => blocksByGroup(blocks, values))
  return scoresByGroup(model, values, resampling, horizonsDays)
    .filter(isLargeEnough)
    .map((group) => {
      const [first, second] = [own, rival].map((all) =>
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
  rivals: Rivals,
  random: Random,
): ExternalComparison {
  const { variables, usesImages } = rivals
  const resampling = new Resampling(samples, externalResamples, random.fork('resamples'))
  const model = [wholeBlock(predictions, threshold?.value)]
  const chance = blocksOf(predictions.map((own) => own.map(() => 0)))
  const all = [
    { name: noInformation, blocks: chance },
    ...rivals.baselines.map(({ name, predictions: own }) => ({ name, blocks: blocksOf(own) })),
  ]
  const metric = samples.outcome.kind === 'classes' ? 'auc' : 'c-index'
  const ranked = rankingOf(model, resampling)
  const baselines = all.map(({ name, blocks }) => {
    const own = rankingOf(blocks, resampling)
    return { name, metric, ...own.estimate, gain: compare(ranked, own) } as const
  })

  // The reference knows nothing of a new site, so it cannot allow for one. Pairs within sites do.
  const sites = new Set(rivals.sites).size > 1 ? rivals.sites : undefined
  const withinSites = (blocks: readonly Block[]): Ranked =>
    rankingOf(sites ? blocksWithin(blocks, sites) : blocks, resampling)
  const informed = all.find(({ name }) => name === referenceName)?.blocks
  const [own, alone] = [model, informed ?? chance].map(withinSites)
  const reference =
    variables && defined(own.estimate)
      ? { variables, alone: alone.estimate, model: own.estimate, gain: compare(own, alone) }
      : null
  // A part of the reference may travel better than the whole, as when volumes come in another unit.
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
    subgroups: rivals.subgroups.flatMap((variable) =>
      subgroupsOf(variable, model, informed, resampling, horizonsDays),
    ),
  }
}
