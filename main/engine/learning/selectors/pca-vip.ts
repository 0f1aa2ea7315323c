import * as z from 'zod'
import { sum } from '../../statistics/descriptive'
import { selector } from '../entries'
import { componentParams, principalComponents } from '../principal-axes'
import { classIndicators, valuesOf } from '../training'
import { descending, dot, moments, shifted } from '../vectors'

export const pcaVip = selector({
  id: 'pca-vip',
  doc: "Ranks the features by variable importance in projection (VIP). This sums a feature's squared PCA loadings, weighted by how well each component explains the class. The mean squared score is 1.",
  outcomes: ['classes'],
  ranksAll: true,
  params: z.strictObject({
    count: z.int().min(1).default(10).describe('How many features to keep.'),
    ...componentParams,
  }),
  select(candidates, params) {
    const columns = valuesOf(candidates)
    const { axes } = principalComponents(columns, candidates.rowCount, params)
    const covariances = classIndicators(candidates.outcome).map((indicator) => {
      const { mean } = moments(indicator)
      const centred = shifted(indicator, mean)
      return new Float64Array(columns.map((values) => dot(values, centred)))
    })
    // Scores t are orthogonal, so b²t′t of the regression on all of them is (t′y)² / t′t of each.
    const explained = axes.map(
      ({ squares, loadings }) => sum(covariances.map((xy) => dot(loadings, xy) ** 2)) / squares,
    )
    const unit = columns.length / (sum(explained) || 1)
    const totals = new Float64Array(columns.length)
    axes.forEach(({ loadings }, i) => {
      for (let j = 0; j < totals.length; j++) totals[j] += explained[i] * loadings[j] * loadings[j]
    })
    const scores = totals.map((total) => Math.sqrt(unit * total))
    return { kept: descending(scores).slice(0, params.count), scores }
  },
})
