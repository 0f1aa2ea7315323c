import * as z from 'zod'
import { hasShape, limits, list, numbers, positive } from '../stored'
import type { ModelKind } from './kind'

/** Independent normal distributions, by class and then by input. */
export const gaussianSchema = z.strictObject({
  kind: z.literal('gaussian'),
  link: z.literal('softmax'),
  priors: list(positive, limits.classes),
  means: list(numbers, limits.classes),
  variances: list(list(positive, limits.columns), limits.classes),
})
export type GaussianModel = z.infer<typeof gaussianSchema>

/** Each class's score at its own mean. */
export function peakScores({ priors, variances }: GaussianModel): number[] {
  return priors.map((prior, k) =>
    variances[k].reduce((sum, variance) => sum - Math.log(variance) / 2, Math.log(prior)),
  )
}

export const gaussian: ModelKind<GaussianModel> = {
  scores: (model, columns, rowCount) =>
    peakScores(model).map((peak, k) => {
      const scores = new Float64Array(rowCount).fill(peak)
      columns.forEach((values, j) => {
        const [mean, twiceVariance] = [model.means[k][j], 2 * model.variances[k][j]]
        for (let row = 0; row < rowCount; row++)
          scores[row] -= (values[row] - mean) ** 2 / twiceVariance
      })
      return scores
    }),
  fits: ({ priors, means, variances }, inputs, outputs) =>
    priors.length === outputs &&
    hasShape(means, outputs, inputs) &&
    hasShape(variances, outputs, inputs),
}
