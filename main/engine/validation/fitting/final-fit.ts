import type { Dataset } from '../../learning/dataset'
import { explainPipeline } from '../../learning/explain'
import type { FittedPipeline } from '../../learning/fitted'
import { transformPipeline } from '../../learning/model-inputs'
import { selectors } from '../../learning/selectors'
import { argMax, indices, sum } from '../../statistics/descriptive'
import { fitCox } from '../../survival/cox'
import { checkProportionalHazards } from '../../survival/proportional-hazards'
import { entryOf } from '../../table'
import type { Arm } from './arms'
import { overallMembers } from './combination'
import type { FinalModel } from './final-model'
import { fitterOf, modelOf, trainingOf } from './fitting'
import { validateWithin } from './inner-folds'
import { withFinalThreshold, searchesThreshold, thresholdOf } from './threshold'
import { writtenModel } from '../formula/written-model'
import type { Plan } from '../plan'
import type { FitDescription, Ranking, Signature } from '../results'
import { bestScores } from './run-fold'
import { featuresOf, signatureOf } from './signature'

export interface FinalFit {
  readonly model: FinalModel
  readonly fits: readonly FitDescription[]
  readonly signature: Pick<FitDescription, 'arm' | 'selected' | 'explanation'> &
    Pick<Signature, 'formula'>
}

const keptAtEachEnd = 100

function rankingsOf({ selection }: FittedPipeline, arm: Arm, arms: readonly Arm[]): Ranking[] {
  const parts = arms.filter(
    ({ stems }) =>
      stems.size < arm.stems.size && [...stems.keys()].every((name) => arm.stems.has(name)),
  )
  return selection
    .filter(({ scores }) => scores.length > 0)
    .map(({ use, scores }) => ({
      selector: use,
      features: scores
        .map((feature, place) => ({ ...feature, rank: place + 1 }))
        .filter(({ rank }) => rank <= keptAtEachEnd || rank > scores.length - keptAtEachEnd),
      groups: (entryOf(selectors, use).ranksAll ? parts : []).map(({ name, stems }) => ({
        name,
        score: Math.sqrt(
          sum(scores.map((feature) => (stems.has(feature.name) ? feature.score ** 2 : 0))),
        ),
      })),
    }))
}

function hazardCheck(
  pipeline: FittedPipeline,
  training: Dataset,
): FitDescription['proportionalHazards'] {
  if (
    pipeline.learner !== 'cox' ||
    training.outcome.kind !== 'survival' ||
    pipeline.features.length > 50
  )
    return []
  const columns = transformPipeline(pipeline, training).columns.map(({ values }) => values)
  const { coefficients, converged } = fitCox(columns, training.outcome)
  if (!converged) return []
  const { terms } = checkProportionalHazards(columns, training.outcome, coefficients)
  return terms.map(({ p }, j) => ({ name: pipeline.features[j].name, p }))
}

/** Runs the procedure that the folds validated, once more, on every patient. */
export function fitFinal(plan: Plan): FinalFit {
  const random = plan.random.fork('final')
  const rows = indices(plan.data.dataset.rowCount)
  const within = validateWithin(plan, rows, random.fork('inner'), searchesThreshold(plan))
  const inner = within.scores
  const members = overallMembers(
    plan.settings,
    bestScores(inner.map((scores) => ({ inner: scores }))),
  )
  const fitted = plan.candidates.map(({ arm, model, variants }, c) => {
    const training = trainingOf(plan, arm.columns, rows)
    const { values, pipeline } = variants[argMax(inner[c])]
    const fit = fitterOf(training, random)(pipeline)
    const basis = { positiveShare: fit.positiveShare, training: within.predictions.at(c) }
    const description: FitDescription = {
      arm: arm.name,
      model: model.name,
      inFinalModel: members.includes(c),
      tuned: model.tune.map(({ entry, parameter }, i) => ({ entry, parameter, value: values[i] })),
      selected: fit.selected,
      rankings: rankingsOf(fit.pipeline, arm, plan.arms),
      explanation: explainPipeline(fit.pipeline),
      proportionalHazards: hazardCheck(fit.pipeline, training),
      threshold: thresholdOf(plan, [basis]),
    }
    return { member: { ...fit, arm: arm.name, model: model.name }, description, basis }
  })
  const sparse = signatureOf(plan, inner)
  const { arm } = plan.candidates[sparse.candidate]
  const { pipeline } = fitterOf(trainingOf(plan, arm.columns, rows), random)(sparse.pipeline)
  const model = modelOf(
    plan,
    members.map((c) => fitted[c].member),
  )
  const threshold = thresholdOf(
    plan,
    members.map((c) => fitted[c].basis),
  )
  return {
    signature: {
      arm: arm.name,
      selected: featuresOf(pipeline),
      explanation: explainPipeline(pipeline),
      formula: writtenModel(plan, pipeline),
    },
    model: withFinalThreshold(plan, model, threshold),
    fits: fitted.map(({ description }) => description),
  }
}
