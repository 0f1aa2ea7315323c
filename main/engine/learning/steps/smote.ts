import * as z from 'zod'
import { placesOf } from '../../statistics/descriptive'
import { step } from '../entries'
import { takeTraining, valuesOf } from '../training'
import { nearest, range, squaredDistance, transpose } from '../vectors'

export const smote = step({
  id: 'smote',
  doc: 'Adds synthetic training rows to the smaller classes, each between a row and one of its nearest neighbours of that class (Chawla et al., 2002). Probabilities then describe a balanced population, not the cohort.',
  outcomes: ['classes'],
  stage: 'balancing',
  params: z.strictObject({
    neighbours: z.int().min(1).max(100).default(5).describe('How many neighbours to draw from.'),
    ratio: z
      .number()
      .positive()
      .max(1)
      .default(1)
      .describe("The size that each class is brought up to, as a share of the largest one's."),
  }),
  fit(training, { neighbours, ratio }, { random }) {
    const { rowCount } = training
    const points = transpose(valuesOf(training), rowCount)
    const classes = [...placesOf(training.outcome.labels).values()]
    const target = Math.round(ratio * Math.max(...classes.map((rows) => rows.length)))
    const synthetic = classes.flatMap((rows) => {
      const bases = random.shuffle([...rows])
      const near: number[][] = []
      return range(Math.max(target - rows.length, 0)).map((count) => {
        const base = bases[count % bases.length]
        const found = (near[base] ??= nearest(
          Float64Array.from(rows, (row) =>
            row === base ? Infinity : squaredDistance(points[base], points[row]),
          ),
          neighbours,
        ))
        const other = found.length > 0 ? rows[found[random.integer(found.length)]] : base
        return { base, other, share: random.uniform() }
      })
    })
    // A synthetic row keeps the patient of its base, so that inner folds keep the two together.
    const grown = takeTraining(training, [...range(rowCount), ...synthetic.map(({ base }) => base)])
    for (const { values } of grown.columns)
      synthetic.forEach(({ base, other, share }, i) => {
        values[rowCount + i] += share * (values[other] - values[base])
      })
    return { training: grown }
  },
})
