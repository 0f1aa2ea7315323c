import * as z from 'zod'
import { eachDistances } from '../distances'
import { hasShape, index, limits, list, numbers, positive } from '../stored'
import { nearest, transpose, vectors } from '../vectors'
import type { ModelKind } from './kind'
import { linearScores } from './linear'

const rows = list(numbers, limits.rows)

/** A weighted sum of exp(−gamma × squared distance) to each stored row. */
export const kernelSchema = z.strictObject({
  kind: z.literal('kernel'),
  link: z.literal('pairwise'),
  rows,
  gamma: positive,
  intercepts: numbers,
  /** By output, then by stored row. */
  weights: list(numbers, limits.classes ** 2),
})

/** The weighted vote of the nearest stored rows. */
export const neighboursSchema = z.strictObject({
  kind: z.literal('neighbours'),
  link: z.literal('probability'),
  rows,
  count: index.min(1),
  classCount: index.max(limits.classes),
  labels: list(index, limits.rows),
  votes: list(positive, limits.rows),
})

/** Calls `visit` for each predicted row, with its squared distance to every stored row. */
function eachRow(
  stored: readonly number[][],
  columns: readonly Float64Array[],
  rowCount: number,
  visit: (distances: Float64Array, row: number) => void,
): void {
  const storedColumns = transpose(stored, columns.length)
  eachDistances(transpose(columns, rowCount), storedColumns, stored.length, visit)
}

export const kernel: ModelKind<z.infer<typeof kernelSchema>> = {
  scores(model, columns, rowCount) {
    const scores = linearScores({ ...model, weights: model.weights.map(() => []) }, [], rowCount)
    eachRow(model.rows, columns, rowCount, (distances, row) => {
      for (let i = 0; i < distances.length; i++) {
        const similarity = Math.exp(-model.gamma * distances[i])
        for (let k = 0; k < scores.length; k++) scores[k][row] += model.weights[k][i] * similarity
      }
    })
    return scores
  },
  fits: ({ rows, intercepts, weights }, inputs, outputs) =>
    hasShape(rows, rows.length, inputs) &&
    intercepts.length === outputs &&
    hasShape(weights, outputs, rows.length),
}

export const neighbours: ModelKind<z.infer<typeof neighboursSchema>> = {
  scores({ rows, count, classCount, labels, votes }, columns, rowCount) {
    const shares = vectors(classCount, rowCount)
    eachRow(rows, columns, rowCount, (distances, row) => {
      let cast = 0
      // In single precision, equal distances tie however they were summed; the earlier row wins.
      for (let i = 0; i < distances.length; i++) distances[i] = Math.fround(distances[i])
      for (const i of nearest(distances, count)) {
        shares[labels[i]][row] += votes[i]
        cast += votes[i]
      }
      for (const share of shares) share[row] /= cast
    })
    return shares
  },
  fits: ({ rows, count, classCount, labels, votes }, inputs, outputs) =>
    classCount === outputs &&
    count <= rows.length &&
    hasShape(rows, labels.length, inputs) &&
    votes.length === rows.length &&
    labels.every((label) => label < outputs),
}
