import * as z from 'zod'
import { learner } from '../entries'
import { forestParams, growForest } from '../trees/forest'
import { Impurity, impurityParam } from '../trees/impurity'

export const randomForest = learner({
  id: 'random-forest',
  doc: "Breiman's random forest: the mean class shares of many deep trees, each grown on a bootstrap sample of patients. It finds interactions and needs little tuning.",
  outcomes: ['classes'],
  params: z.strictObject({ ...forestParams, criterion: impurityParam }),
  // Its leaves end up with one class each, so balancing hardly moves its probabilities.
  followsClassShares: (_, isBalanced) => !isBalanced,
  fit(training, params, { random }) {
    const criterion = new Impurity(training.outcome, params.criterion)
    return { ...growForest(training, criterion, params, random), link: 'probability' }
  },
})
