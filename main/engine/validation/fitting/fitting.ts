import {
  type Column,
  type Dataset,
  type Predictors,
  takePredictors,
  takeRows,
} from '../../learning/dataset'
import { frontFitter } from '../../learning/front'
import { fitLearner } from '../../learning/pipeline'
import { predictPipeline } from '../../learning/predict'
import type { PipelineSettings } from '../../learning/settings'
import { classTotals, type Training } from '../../learning/training'
import { placesOf } from '../../statistics/descriptive'
import type { Random } from '../../statistics/random'
import type { Arm } from './arms'
import type { Fold } from '../splitting/folds'
import { type FinalModel, type Member, predictModel } from './final-model'
import type { Plan } from '../plan'
import { fitRiskScale } from './risk-scale'
import type { Prediction } from '../splitting/samples'

export interface Fit extends Pick<Member, 'pipeline' | 'riskScale'> {
  /** What the selectors kept or, where there are none, what the learner uses. */
  readonly selected: string[]
  /**
   * For two classes: the positive class's share of the rows that the learner saw, after any
   * balancing. It is the default threshold.
   */
  readonly positiveShare: number
}

function positiveShareOf(training: Training, pipeline: Fit['pipeline']): number {
  const { outcome, weights } = training
  if (outcome.kind !== 'classes' || outcome.classes.length !== 2) return 0.5
  // Rounded, so that classes which were weighted to be equal give exactly 0.5.
  const rounded = (share: number): number => Number(share.toFixed(6))
  const constant = pipeline.features.length === 0 && predictPipeline(pipeline, training)
  if (constant && constant.kind === 'classes') {
    // A model with no input gives everyone this share. Put its threshold just beside it, so that it
    // predicts the more common class when alone, and does not sway a vote or a mean over repeats.
    const share = rounded(constant.probabilities[1])
    return rounded(share + 1e-6 * Math.sign(0.5 - share))
  }
  const [negatives, positives] = classTotals(outcome, weights)
  return rounded(positives / (negatives + positives))
}

function withColumns(dataset: Dataset, columns: readonly Column[]): Dataset {
  const replicates = dataset.replicates?.map((own) => {
    const names = new Set(columns.map(({ name }) => name))
    return own.filter(({ name }) => names.has(name))
  })
  return { ...dataset, columns, replicates }
}

export function trainingOf({ data }: Plan, columns: readonly Column[], rows: Int32Array): Dataset {
  return takeRows(withColumns(data.dataset, columns), rows)
}

/** A fold's rows for several arms. A column is copied once, however many of the arms have it. */
export function foldOfArms(
  plan: Plan,
  arms: readonly Arm[],
  fold: Fold,
): { trainings: Dataset[]; heldOut: HeldOut } {
  const places = new Map<Column, number>()
  const placesByArm = arms.map(({ columns }) =>
    columns.map((column) => places.get(column) ?? places.set(column, places.size).size - 1),
  )
  const columns = [...places.keys()]
  const shared = trainingOf(plan, columns, fold.training)
  return {
    trainings: placesByArm.map((own) =>
      withColumns(
        shared,
        own.map((place) => shared.columns[place]),
      ),
    ),
    heldOut: heldOutOf(plan, columns, fold.heldOut),
  }
}

/** Fits pipelines to one training set. Pipelines with the same first steps share that work. */
export function fitterOf(training: Dataset, random: Random): (settings: PipelineSettings) => Fit {
  const frontOf = frontFitter(training, random)
  return ({ learner, ...frontSettings }) => {
    const front = frontOf(frontSettings)
    const pipeline = fitLearner(front, learner, random)
    const kept: readonly Pick<Column, 'name' | 'role'>[] =
      frontSettings.selectors.length > 0 ? front.training.columns : pipeline.features
    const selected = kept.filter(({ role }) => role === 'feature').map(({ name }) => name)
    const own =
      pipeline.outcome.kind === 'survival' ? predictPipeline(pipeline, training) : undefined
    return {
      pipeline,
      selected,
      positiveShare: positiveShareOf(front.training, pipeline),
      ...(own?.kind === 'survival' && { riskScale: fitRiskScale(own.risks) }),
    }
  }
}

export function modelOf(
  { settings }: Plan,
  members: readonly (Fit & Partial<Member>)[],
): FinalModel {
  return {
    members: members.map(({ arm = '', model = '', pipeline, riskScale }) => ({
      arm,
      model,
      pipeline,
      ...(riskScale && { riskScale }),
    })),
    memberVote: settings.combine.vote,
    rowVote: settings.combine.rows,
    horizonsDays: settings.horizonsDays,
  }
}

/** The columns of the dataset that any member of a model reads. */
export function columnsReadBy({ data }: Plan, { members }: FinalModel): Column[] {
  const read = new Set(members.flatMap(({ pipeline }) => pipeline.inputs.map(({ name }) => name)))
  return data.dataset.columns.filter(({ name }) => read.has(name))
}

/** Held-out rows, without their outcome. */
export interface HeldOut {
  readonly predictors: Predictors
  readonly samples: number[]
  /** Each sample's rows within `predictors`. */
  readonly rows: number[][]
}

export function heldOutOf(
  { data, samples }: Plan,
  columns: readonly Column[],
  rows: Int32Array,
): HeldOut {
  const places = placesOf(rows.map((row) => samples.ofRow[row]))
  const predictors = takePredictors({ ...data.dataset, columns }, rows)
  return { predictors, samples: [...places.keys()], rows: [...places.values()] }
}

export function predictFit(
  plan: Plan,
  fit: Fit,
  { predictors, rows }: HeldOut,
  notes?: Set<string>,
): Prediction[] {
  const predicted = predictModel(modelOf(plan, [fit]), predictors, rows)
  for (const note of [...fit.pipeline.notes, ...predicted.notes]) notes?.add(note)
  return predicted.predictions
}
