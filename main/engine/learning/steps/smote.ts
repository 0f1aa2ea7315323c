import * as z from 'zod'
import { placesOf } from '../../statistics/descriptive'
import { eachDistances } from '../distances'
import { step } from '../entries'
import { takeTraining, valuesOf } from '../training'
import { nearest, range, transpose } from '../vectors'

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
      const wanted = Math.max(target - rows.length, 0)
      const bases = random.shuffle(range(rows.length)).slice(0, wanted)
      if (wanted === 0) return []
      const own = rows.map((row) => points[row])
      const near: number[][] = []
      const queries = bases.map((place) => own[place])
      eachDistances(
        queries,
        transpose(own, training.columns.length),
        own.length,
        (distances, i) => {
          distances[bases[i]] = Infinity
          near.push(nearest(distances, neighbours))
        },
      )
      return range(wanted).map((count) => {
        const [base, found] = [rows[bases[count % bases.length]], near[count % bases.length]]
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
