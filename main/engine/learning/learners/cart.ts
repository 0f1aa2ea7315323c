import * as z from 'zod'
import { learner } from '../entries'
import { Grower, maxDepthParam, minLeafParam } from '../trees/grower'
import { Impurity, impurityParam } from '../trees/impurity'

export const cart = learner({
  id: 'cart',
  doc: 'One binary decision tree, grown by Gini impurity or information gain and limited by leaf size and depth.',
  outcomes: ['classes'],
  params: z.strictObject({
    criterion: impurityParam,
    minLeaf: minLeafParam(3),
    maxDepth: maxDepthParam.optional(),
  }),
  fit(training, params, { random }) {
    const grower = new Grower(training, new Impurity(training.outcome, params.criterion), params)
    const trees = [grower.grow(training.weights, random)]
    const base = training.outcome.classes.map(() => 0)
    return { kind: 'trees', link: 'probability', base, rate: 1, trees, gains: grower.gains }
  },
})
