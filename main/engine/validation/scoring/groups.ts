import { defined, type Resampling } from '../inference/resampling'
import {
  type Block,
  blocksByGroup,
  blocksWithin,
  countPatients,
  meanBySample,
} from '../splitting/samples'
import { forecastScores } from './forecast-scores'
import { classesOverRepeats } from './predicted-class'
import { rankingOf } from './ranking'
import type { GroupScores, SiteScores } from './scores'

function groupScores(
  name: string,
  blocks: readonly Block[],
  resampling: Resampling,
  horizonsDays: readonly number[],
): GroupScores {
  const { outcome, patients } = resampling.samples
  const means = meanBySample(blocks, patients.length, (prediction) => prediction)
  const patientsWith = (has: (sample: number) => unknown): number =>
    countPatients(resampling.samples, (i) => means[i] && has(i))
  const common = {
    name,
    patients: patientsWith(() => true),
    samples: means.filter((own) => own !== null).length,
    discrimination: defined(rankingOf(blocks, resampling).estimate),
    forecasts: forecastScores(blocks, resampling, horizonsDays),
  }
  if (outcome.kind === 'survival') {
    const highRisk = means.filter((own) => own && own[0] > 0.5).length
    const events = patientsWith((i) => outcome.events[i])
    return { ...common, classPatients: [], events, accuracy: null, errors: null, highRisk }
  }
  const tested = Float64Array.from(means, (own) => Number(own !== null))
  const right = Float64Array.from(classesOverRepeats(blocks, patients.length), (label, i) =>
    Number(label === outcome.labels[i]),
  )
  return {
    ...common,
    classPatients: outcome.classes.map((_, label) =>
      patientsWith((i) => outcome.labels[i] === label),
    ),
    events: null,
    accuracy: resampling.proportion(right, tested),
    errors: common.samples - right.filter(Boolean).length,
    highRisk: null,
  }
}

/**
 * `groups` are by sample. Each group with a tested sample gets the scores that are defined for it.
 */
export function scoresByGroup(
  blocks: readonly Block[],
  groups: readonly (string | null)[],
  resampling: Resampling,
  horizonsDays: readonly number[],
): GroupScores[] {
  return [...blocksByGroup(blocks, groups)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, own]) => groupScores(name, own, resampling, horizonsDays))
}

export function siteScoresOf(
  blocks: readonly Block[],
  sites: readonly string[],
  resampling: Resampling,
  horizonsDays: readonly number[],
): SiteScores {
  return {
    within: defined(rankingOf(blocksWithin(blocks, sites), resampling).estimate),
    each: scoresByGroup(blocks, sites, resampling, horizonsDays),
  }
}
