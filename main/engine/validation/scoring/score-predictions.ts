import { InputError } from '../../input-error'
import type { Random } from '../../statistics/random'
import { classificationScores } from './classification-scores'
import { type Ranked, rankingOf } from './ranking'
import { Resampling } from '../inference/resampling'
import { type Block, type Prediction, type Samples, wholeBlock } from '../splitting/samples'
import type { Scores } from './scores'
import { survivalScores } from './survival-scores'

export interface Scored {
  readonly scores: Scores
  readonly ranked: Ranked
}

export function scoreBlocks(
  blocks: readonly Block[],
  resampling: Resampling,
  horizonsDays: readonly number[],
): Scored {
  const { outcome } = resampling.samples
  const discrimination = rankingOf(blocks, resampling)
  if (Number.isNaN(discrimination.estimate.value)) {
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
  return { scores, ranked: discrimination }
}

/** Discrimination, calibration and net benefit of one model's predictions, one for each sample. */
export function scorePredictions(
  samples: Samples,
  predictions: readonly Prediction[],
  options: {
    readonly horizonsDays: readonly number[]
    readonly resamples: number
    readonly threshold?: number
  },
  random: Random,
): Scores {
  const block = wholeBlock(predictions, options.threshold)
  const resampling = new Resampling(samples, options.resamples, random)
  return scoreBlocks([block], resampling, options.horizonsDays).scores
}
