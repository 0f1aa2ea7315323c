import * as z from 'zod'
import { learner } from '../entries'
import { forestParams, growForest } from '../trees/forest'
import { minLeafParam } from '../trees/grower'
import { LogRankSplit } from '../trees/log-rank-split'

export const survivalForest = learner({
  id: 'survival-forest',
  doc: 'A random survival forest (Ishwaran et al., 2008): trees split by the log-rank test, with their hazards averaged. It assumes neither linear effects nor proportional hazards.',
  outcomes: ['survival'],
  params: z.strictObject({
    ...forestParams,
    trees: forestParams.trees.default(200),
    minLeaf: minLeafParam(10),
  }),
  fit(training, params, { random }) {
    const criterion = new LogRankSplit(training.outcome)
    return {
      ...growForest(training, criterion, params, random),
      link: 'risk',
      grid: criterion.grid,
    }
  },
})
