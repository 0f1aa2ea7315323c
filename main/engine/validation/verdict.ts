import type { BaselineResult, Validation } from './results'
import type { Estimate } from './scores'

export function formatEstimate({ value, low, high }: Estimate): string {
  return `${value.toFixed(3)} (95% interval ${low.toFixed(3)} to ${high.toFixed(3)})`
}

function against({ name, scores, gain }: BaselineResult): string {
  const { low, high } = gain.difference
  const relation = low > 0 ? 'better than' : high < 0 ? 'worse than' : 'not clearly different from'
  return `It is ${relation} the ${name.replace(' ', '-')} baseline (${scores.discrimination.value.toFixed(3)}): the difference is ${formatEstimate(gain.difference)}.`
}

/** Whether the features added anything, by whether the 95% intervals of their gains exclude zero. */
export function verdictOf({ overall, baselines }: Validation, featureCount: number): string {
  const { discrimination, kind } = overall.scores
  const [, ...informed] = baselines
  const unbeaten = informed.filter(({ gain }) => gain.difference.low <= 0)
  const sources = (own: readonly BaselineResult[], joiner: string): string =>
    own
      .map(({ name }) => (name === 'volume only' ? 'tumour volume' : 'the clinical variables'))
      .join(joiner)
  const conclusion =
    featureCount === 0
      ? 'The model has no features, only clinical variables.'
      : discrimination.low <= 0.5
        ? 'There is no evidence that the features predict the outcome better than chance.'
        : unbeaten.length > 0
          ? `There is no evidence that the features add to ${sources(unbeaten, ' or ')}.`
          : informed.length > 0
            ? `The features add to what is known from ${sources(informed, ' alone or ')} alone.`
            : 'The features predict the outcome better than chance; there was no clinical variable or volume to compare them with.'
  const score = `The model's ${kind === 'classes' ? 'AUC' : 'C-index'} is ${formatEstimate(discrimination)}.`
  return [conclusion, score, ...informed.map(against)].join(' ')
}
