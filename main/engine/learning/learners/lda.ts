import * as z from 'zod'
import { sum } from '../../statistics/descriptive'
import { classMoments } from '../class-moments'
import { learner } from '../entries'
import { principalAxes } from '../principal-axes'
import { addScaled, dot, moments, vectors } from '../vectors'

/** A direction with less within-class variance, in standardised units, is collinear. */
const SINGULAR = 1e-8

export const lda = learner({
  id: 'lda',
  doc: 'Linear discriminant analysis with a pooled covariance (divisor n). Collinear features, or more features than rows, are handled by the pseudo-inverse.',
  outcomes: ['classes'],
  params: z.strictObject({
    shrinkage: z
      .number()
      .min(0)
      .max(1)
      .default(0)
      .describe(
        'Shrinks the correlations towards 0. Raise it if there are nearly as many features as rows.',
      ),
  }),
  fit(training, { shrinkage }) {
    const { outcome, weights, columns, rowCount } = training
    const { totals, means, variances } = classMoments(training)
    const priors = totals.map((total) => total / sum(totals))
    const pool = (byClass: number[][]): number[] =>
      columns.map((_, j) => sum(priors.map((prior, k) => prior * byClass[k][j])))
    const centres = pool(means)
    const sds = pool(variances).map((variance, j) =>
      Math.max(Math.sqrt(variance), 1e-3 * (moments(columns[j].values).sd || 1)),
    )
    const total = sum(totals)
    const roots = weights.map((weight) => Math.sqrt(weight / total))
    const within = vectors(columns.length, rowCount)
    columns.forEach(({ values }, j) => {
      for (let row = 0; row < rowCount; row++)
        within[j][row] = (roots[row] * (values[row] - means[outcome.labels[row]][j])) / sds[j]
    })
    const axes = principalAxes(within, rowCount).filter(({ squares }) => squares > SINGULAR)
    // A column that is constant within each class has no axis, yet separates the classes perfectly.
    const isExact = within.map((values) => dot(values, values) <= SINGULAR)

    const fits = means.map((mean, k) => {
      const offset = Float64Array.from(mean, (value, j) => (value - centres[j]) / sds[j])
      const outside = shrinkage > 0 ? 1 / shrinkage : 0
      const direction = offset.map((value, j) => value * (outside || Number(isExact[j])))
      for (const { squares, loadings } of axes) {
        const precision = 1 / ((1 - shrinkage) * squares + shrinkage)
        addScaled(direction, (precision - outside) * dot(loadings, offset), loadings)
      }
      const slopes = Array.from(direction, (value, j) => value / sds[j])
      const atCentre = Math.log(priors[k]) - dot(direction, offset) / 2
      return { slopes, intercept: atCentre - sum(slopes.map((slope, j) => slope * centres[j])) }
    })
    return {
      kind: 'linear',
      link: 'softmax',
      intercepts: fits.map(({ intercept }) => intercept),
      weights: fits.map(({ slopes }) => slopes),
    }
  },
})
