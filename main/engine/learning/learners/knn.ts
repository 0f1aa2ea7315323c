import * as z from 'zod'
import { learner } from '../entries'
import { valuesOf } from '../training'
import { listOf, range, transpose } from '../vectors'

export const knn = learner({
  id: 'knn',
  doc: 'The class shares among the nearest training rows, by Euclidean distance. The model consists of the training rows.',
  outcomes: ['classes'],
  params: z.strictObject({
    neighbours: z.int().min(1).max(1000).default(5).describe('How many rows vote.'),
  }),
  fit(training, { neighbours }, { random }) {
    const { outcome, weights, rowCount } = training
    const points = transpose(valuesOf(training), rowCount)
    // Tables are often sorted by class or id. Shuffling stops that order from deciding ties or
    // being stored in the model.
    const rows = random.shuffle(range(rowCount).filter((row) => weights[row] > 0))
    return {
      kind: 'neighbours',
      link: 'probability',
      rows: rows.map((row) => listOf(points[row])),
      count: Math.min(neighbours, rows.length),
      classCount: outcome.classes.length,
      labels: rows.map((row) => outcome.labels[row]),
      votes: rows.map((row) => weights[row]),
    }
  },
})
