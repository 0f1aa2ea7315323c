import * as z from 'zod'
import { hasShape, list, numbers } from '../stored'
import type { ModelKind } from './kind'
import { linearScores } from './linear'

const layer = z.strictObject({ intercepts: numbers, weights: list(numbers, 1000) })

/** A layer of tanh units, then a linear layer. */
export const networkSchema = z.strictObject({
  kind: z.literal('network'),
  link: z.literal('softmax'),
  hidden: layer,
  output: layer,
})

export const network: ModelKind<z.infer<typeof networkSchema>> = {
  scores({ hidden, output }, columns, rowCount) {
    const units = linearScores(hidden, columns, rowCount).map((sums) => sums.map(Math.tanh))
    return linearScores(output, units, rowCount)
  },
  fits: ({ hidden, output }, inputs, outputs) =>
    hasShape(hidden.weights, hidden.intercepts.length, inputs) &&
    output.intercepts.length === outputs &&
    hasShape(output.weights, outputs, hidden.intercepts.length),
}
