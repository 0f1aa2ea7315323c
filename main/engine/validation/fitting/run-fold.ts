import type { Column } from '../../learning/dataset'
import { argMax } from '../../statistics/descriptive'
import type { Random } from '../../statistics/random'
import { overallMembers } from './combination'
import { heldOutFeatureScores } from './feature-scores'
import { voteBySample } from './final-model'
import { type Fit, fitterOf, foldOfArms, heldOutOf, modelOf, predictFit } from './fitting'
import type { Fold } from '../splitting/folds'
import { type Perturbed, perturb } from './importance'
import { validateWithin } from './inner-folds'
import { searchesThreshold, type ThresholdBasis, thresholdOf } from './threshold'
import { featuresOf, signatureOf } from './signature'
import type { Plan } from '../plan'
import { baselinesOf, fitBaseline } from '../reference/baselines'
import { type ReferenceFold, runReference } from '../reference/reference-fold'
import { type Block, type Prediction, withThreshold } from '../splitting/samples'

export interface CandidateFold extends ThresholdBasis {
  /** The inner folds' score of each variant. */
  readonly inner: readonly number[]
  readonly predictions: readonly (readonly Prediction[])[]
  /** The features selected by the variant that the inner folds chose. */
  readonly selected: readonly string[]
}

/** Plain JSON that names no patient. */
export interface FoldResult {
  readonly samples: readonly number[]
  readonly trainingSamples: number
  readonly candidates: readonly CandidateFold[]
  readonly baselines: readonly {
    readonly predictions: readonly Prediction[]
    readonly threshold?: number
  }[]
  readonly reference?: ReferenceFold
  readonly signature?: {
    readonly predictions: readonly Prediction[]
    readonly selected: readonly string[]
  }
  /** See `heldOutFeatureScores`. Only the folds of one scheme have them. */
  readonly featureScores?: Record<'model' | 'signature', readonly (readonly number[] | null)[]>
  readonly perturbed: readonly Perturbed[]
  readonly notes: readonly string[]
}

export function bestScores(candidates: readonly Pick<CandidateFold, 'inner'>[]): number[] {
  return candidates.map(({ inner }) => inner[argMax(inner)])
}

/** The vote of some candidates, each with the variant that its inner folds chose. */
export function blockOf(
  plan: Plan,
  fold: Pick<FoldResult, 'samples' | 'candidates'>,
  members: readonly number[],
): Block {
  const voters = members.map(
    (member) => fold.candidates[member].predictions[argMax(fold.candidates[member].inner)],
  )
  const predictions = voteBySample(voters, plan.settings.combine.vote, plan.samples.outcome.kind)
  const bases = members.map((member) => fold.candidates[member])
  return withThreshold({ samples: fold.samples, predictions }, thresholdOf(plan, bases))
}

export function overallBlock(plan: Plan, fold: FoldResult): Block {
  return blockOf(plan, fold, overallMembers(plan.settings, bestScores(fold.candidates)))
}

/** A regression on a few variables hardly overfits, so its threshold can be searched without inner folds. */
function runBaseline(
  plan: Plan,
  columns: readonly Column[],
  fold: Fold,
  random: Random,
): FoldResult['baselines'][number] {
  const fit = fitBaseline(plan, columns, fold.training, random)
  const predict = (rows: Int32Array): Block => {
    const given = heldOutOf(plan, columns, rows)
    return { samples: given.samples, predictions: predictFit(plan, fit, given) }
  }
  const training = searchesThreshold(plan) ? predict(fold.training) : undefined
  return {
    predictions: predict(fold.heldOut).predictions,
    threshold: thresholdOf(plan, [{ positiveShare: fit.positiveShare, training }]),
  }
}

/** Chooses and fits everything on a fold's training rows, then predicts its held-out rows. */
export function runFold(
  plan: Plan,
  fold: Fold,
  random: Random,
  {
    withImportance = false,
    withReference = false,
    withSignature = false,
    withFeatureScores = false,
  } = {},
): FoldResult {
  const notes = new Set<string>()
  const within = validateWithin(plan, fold.training, random.fork('inner'), searchesThreshold(plan))
  const inner = within.scores
  const fits: Fit[] = []
  const sparse = signatureOf(plan, inner)
  let signature: FoldResult['signature']
  let signatureFit: Fit | undefined
  const { trainings, heldOut } = foldOfArms(plan, plan.arms, fold)
  const candidates = plan.arms.flatMap((arm, a) => {
    const fitter = fitterOf(trainings[a], random)
    return plan.candidates.flatMap((candidate, c) => {
      if (candidate.arm !== arm) return []
      const predictions = candidate.variants.map(({ pipeline }, variant) => {
        const fit = fitter(pipeline)
        const isChosen = variant === argMax(inner[c])
        if (isChosen) fits[c] = fit
        return predictFit(plan, fit, heldOut, isChosen ? notes : undefined)
      })
      if ((withSignature || withFeatureScores) && c === sparse.candidate) {
        const fit = fitter(sparse.pipeline)
        signatureFit = fit
        signature = {
          predictions: predictFit(plan, fit, heldOut),
          selected: featuresOf(fit.pipeline),
        }
      }
      const { selected, positiveShare } = fits[c]
      const training = within.predictions.at(c)
      return [{ inner: inner[c], predictions, selected, positiveShare, training }]
    })
  })

  const baselines = baselinesOf(plan.data).map(({ columns }) =>
    runBaseline(plan, columns, fold, random),
  )
  const members = overallMembers(plan.settings, bestScores(candidates)).map(
    (member) => fits[member],
  )
  return {
    samples: heldOut.samples,
    trainingSamples: new Set(fold.training.map((row) => plan.samples.ofRow[row])).size,
    candidates,
    baselines,
    ...(withReference && { reference: runReference(plan, fold, inner, members, random) }),
    ...(withSignature && { signature }),
    ...(withFeatureScores &&
      signatureFit && {
        featureScores: {
          model: heldOutFeatureScores(plan, modelOf(plan, members), fold),
          signature: heldOutFeatureScores(plan, modelOf(plan, [signatureFit]), fold),
        },
      }),
    perturbed: withImportance
      ? perturb(plan, modelOf(plan, members), fold, random.fork('importance'), notes)
      : [],
    notes: [...notes],
  }
}
