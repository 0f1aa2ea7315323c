import * as z from 'zod'
import { argMax, sum } from '../../statistics/descriptive'
import { choiceOf } from '../../table'
import { patientFolds } from '../../validation/splitting/folds'
import { selector } from '../entries'
import { fitModel } from '../fit-model'
import { learners } from '../learners'
import { modelKind } from '../models'
import { probabilitiesOf } from '../models/link'
import { takeTraining, withoutAbsentClasses } from '../training'
import { descending, range } from '../vectors'
import { relevance } from './association'

export const positive = selector({
  id: 'positive',
  doc: 'Forward selection of "positive" features. It starts with the feature most associated with the class. It keeps each next feature if this raises a learner\'s accuracy in inner folds. The first is always kept. Scores are the accuracies reached.',
  outcomes: ['classes'],
  params: z.strictObject({
    learner: choiceOf(learners.filter(({ outcomes }) => outcomes.includes('classes')))
      .prefault({ use: 'random-forest', trees: 50 })
      .meta({ type: 'object', description: 'The classifier whose accuracy decides.' }),
    folds: z.int().min(2).max(20).default(5).describe('The number of inner folds.'),
    candidates: z
      .int()
      .min(1)
      .default(30)
      .describe('How many of the most associated features to try.'),
  }),
  select(candidates, params, { random }) {
    const ranked = descending(relevance(candidates)).slice(0, params.candidates)
    const columns = [...candidates.covariates, ...ranked.map((j) => candidates.columns[j])]
    const folds = patientFolds(candidates, params.folds, random)
      .filter((fold) => fold.training.length > 0)
      .map((fold) => {
        const training = takeTraining({ ...candidates, columns }, fold.training)
        const heldOut = takeTraining({ ...candidates, columns }, fold.heldOut)
        return { training, heldOut, ...withoutAbsentClasses(training.outcome) }
      })

    function accuracy(used: readonly number[]): number {
      const correct = folds.map(({ training, heldOut, outcome, present }, fold) => {
        const part = { ...training, outcome, columns: used.map((j) => training.columns[j]) }
        const model = fitModel(part, params.learner, { random: random.fork(fold), note: () => {} })
        const values = used.map((j) => heldOut.columns[j].values)
        const scores = modelKind(model).scores(model, values, heldOut.rowCount)
        const k = present.length
        const p = probabilitiesOf(model.link, scores, k)
        return heldOut.outcome.labels.filter(
          (label, row) => label === present[argMax(p.subarray(row * k, (row + 1) * k))],
        ).length
      })
      return sum(correct) / candidates.rowCount
    }

    const used = range(candidates.covariates.length)
    const scores = new Float64Array(candidates.columns.length)
    let best = -1
    const kept = ranked.filter((j, rank) => {
      const column = candidates.covariates.length + rank
      if (best === 1) return false
      scores[j] = accuracy([...used, column])
      if (scores[j] <= best) return false
      best = scores[j]
      used.push(column)
      return true
    })
    return { kept, scores }
  },
})
