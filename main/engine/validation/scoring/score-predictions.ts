import { InputError } from '../../input-error'
import type { Random } from '../../statistics/random'
import { classificationScores } from './classification-scores'
import { discriminationOf } from './discrimination'
import { Resampling } from '../inference/resampling'
import type { Block, Prediction, Samples } from '../splitting/samples'
import type { Scores } from './scores'
import { survivalScores } from './survival-scores'

export interface Scored {
  readonly scores: Scores
  /** The AUC or C-index in each resample. */
  readonly draws: Float64Array
}

export function scoreBlocks(
  blocks: readonly Block[],
  resampling: Resampling,
  horizonsDays: readonly number[],
): Scored {
  const { outcome } = resampling.samples
  const discrimination = resampling.draw(discriminationOf(outcome, blocks))
  if (Number.isNaN(discrimination.value)) {
    throw new InputError(
      outcome.kind === 'classes'
        ? 'No AUC can be computed, because the patients tested together were always of one class. Use another validation, or more patients.'
        : 'No C-index can be computed, because no tested patient outlived the event of another. Use fewer folds, or more patients.',
    )
  }
  const scores =
    outcome.kind === 'classes'
      ? classificationScores(outcome, blocks, resampling, discrimination)
      : survivalScores(outcome, blocks, resampling, discrimination, horizonsDays)
  return { scores, draws: discrimination.draws }
}

/** Discrimination, calibration and net benefit of one model's predictions, one for each sample. */
export function scorePredictions(
  samples: Samples,
  predictions: readonly Prediction[],
  options: { readonly horizonsDays: readonly number[]; readonly resamples: number },
  random: Random,
): Scores {
  const block = { samples: predictions.map((_, sample) => sample), predictions }
  const resampling = new Resampling(samples, options.resamples, random)
  return scoreBlocks([block], resampling, options.horizonsDays).scores
}
