import { mean, placesOf, quantile, variance } from '../../statistics/descriptive'
import { discriminationOf } from './discrimination'
import { classesOverRepeats, predictedClass } from './predicted-class'
import type { Ranked } from './ranking'
import type { Resampling } from '../inference/resampling'
import type { Evaluation, Spread } from '../results'
import { type Block, meanBySample, pool } from '../splitting/samples'
import { scoreBlocks } from './score-predictions'

/** How the folds of one scheme fit together. */
export interface Layout {
  /** The repeat of each fold. */
  readonly repeats: readonly number[]
  readonly pooled: boolean
}

export interface Evaluated {
  readonly evaluation: Evaluation
  readonly blocks: readonly Block[]
  readonly ranked: Ranked
}

export function blocksOf(
  folds: readonly Block[],
  { pooled }: Pick<Layout, 'pooled'>,
): readonly Block[] {
  return pooled ? [pool(folds)] : folds
}

function spreadOf(values: readonly number[]): Spread | null {
  if (values.length < 2) return null
  const [low, high] = [0.025, 0.975].map((p) => quantile(values, p))
  return { mean: mean(values), sd: Math.sqrt(variance(values)), low, high }
}

export function evaluate(
  name: string,
  folds: readonly Block[],
  layout: Layout,
  resampling: Resampling,
  horizonsDays: readonly number[],
): Evaluated {
  const { outcome, patients } = resampling.samples
  const blocks = blocksOf(folds, layout)
  const { scores, ranked } = scoreBlocks(blocks, resampling, horizonsDays)
  const repeats = [...placesOf(layout.repeats).values()]
    .map((own) =>
      discriminationOf(
        outcome,
        blocksOf(
          own.map((fold) => folds[fold]),
          layout,
        ),
      ).value(),
    )
    .filter(Number.isFinite)
  const outOfFold =
    outcome.kind === 'classes'
      ? {
          scores: meanBySample(folds, patients.length, (prediction) => prediction),
          predicted: classesOverRepeats(folds, patients.length),
          correct: meanBySample(folds, patients.length, (prediction, sample, threshold) => [
            Number(predictedClass(prediction, threshold) === outcome.labels[sample]),
          ]).map((own) => own && own[0]),
        }
      : { scores: meanBySample(folds, patients.length, ([risk]) => [risk]), correct: [] }
  return {
    evaluation: {
      name,
      scores,
      repeats,
      spread: spreadOf(repeats),
      outOfFold,
    },
    blocks,
    ranked,
  }
}
