import { mostInflation } from './inflation'
import type { BaselineResult, Validation } from '../results'
import type { Estimate } from '../scoring/scores'

export function formatEstimate({ value, low, high }: Estimate): string {
  return `${value.toFixed(3)} (95% interval ${low.toFixed(3)} to ${high.toFixed(3)})`
}

function against({ name, scores, gain }: BaselineResult): string {
  const { low, high } = gain.difference
  const relation = low > 0 ? 'better than' : high < 0 ? 'worse than' : 'not clearly different from'
  return `It is ${relation} the ${name.replace(' ', '-')} baseline (${scores.discrimination.value.toFixed(3)}): the difference is ${formatEstimate(gain.difference)}.`
}

/** Whether the interval would exclude chance even if its variance were inflated by the most. */
function clearlyBeatsChance({ value, low }: Estimate, inflation: number): boolean {
  return value - Math.sqrt(mostInflation / inflation) * (value - low) > 0.5
}

function sourcesOf(baselines: readonly BaselineResult[], joiner: string): string {
  return baselines
    .map(({ name }) => (name === 'volume only' ? 'tumour volume' : 'the clinical variables'))
    .join(joiner)
}

/** A baseline is beaten where the 95% interval of the gain over it lies above zero. */
function conclusionOf(
  score: Estimate,
  informed: readonly BaselineResult[],
  inflation: number,
): string {
  const unbeaten = informed.filter(({ gain }) => gain.difference.low <= 0)
  if (score.low <= 0.5)
    return 'There is no evidence that the features predict the outcome better than chance.'
  if (unbeaten.length > 0)
    return `There is no evidence that the features add to ${sourcesOf(unbeaten, ' or ')}.`
  if (!clearlyBeatsChance(score, inflation)) {
    return 'The evidence that the features predict the outcome is weak: noise sometimes scores as well. A permutation test or more patients would tell.'
  }
  return informed.length > 0
    ? `The features add to what is known from ${sourcesOf(informed, ' alone or ')} alone.`
    : 'The features predict the outcome better than chance; there was no clinical variable or volume to compare them with.'
}

/** Whether the features added anything, and the figures behind that. */
export function verdictOf(
  { overall, baselines, varianceInflation = 1 }: Validation,
  featureCount: number,
): string {
  const { discrimination, kind } = overall.scores
  const [, ...informed] = baselines
  return [
    featureCount > 0
      ? conclusionOf(discrimination, informed, varianceInflation)
      : 'The model has no features, only clinical variables.',
    `The model's ${kind === 'classes' ? 'AUC' : 'C-index'} is ${formatEstimate(discrimination)}.`,
    ...informed.map(against),
  ].join(' ')
}
