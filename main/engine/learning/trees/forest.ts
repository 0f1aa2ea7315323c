import * as z from 'zod'
import { placesOf } from '../../statistics/descriptive'
import type { Random } from '../../statistics/random'
import type { TreesModel } from '../models/trees'
import { limits } from '../stored'
import type { Training } from '../training'
import { range } from '../vectors'
import { type Criterion, Grower, maxDepthParam, minLeafParam } from './grower'

const forest = z.strictObject({
  trees: z.int().min(1).max(limits.trees).default(500).describe('The number of trees.'),
  featuresPerSplit: z
    .union([z.literal('sqrt'), z.int().min(1)])
    .default('sqrt')
    .describe(
      'The number of random features tried at each split. Covariates are always tried as well.',
    ),
  minLeaf: minLeafParam(1),
  maxDepth: maxDepthParam.optional(),
})
export const forestParams = forest.shape

/** Each tree sees a bootstrap sample of patients, so a patient's rows come or go together. */
export function growForest(
  training: Training,
  criterion: Criterion,
  params: z.infer<typeof forest>,
  random: Random,
): Omit<TreesModel, 'link'> {
  const featureCount = training.columns.filter(({ role }) => role === 'feature').length
  const featuresPerSplit =
    params.featuresPerSplit === 'sqrt'
      ? Math.max(Math.floor(Math.sqrt(featureCount)), 1)
      : params.featuresPerSplit
  const { minLeaf, maxDepth } = params
  const grower = new Grower(training, criterion, { minLeaf, maxDepth, featuresPerSplit })
  const patients = [...placesOf(training.patients).values()]
  const weights = new Float64Array(training.rowCount)
  const draws = new Int32Array(patients.length)
  const patientOf = new Int32Array(training.rowCount)
  patients.forEach((rows, patient) => rows.forEach((row) => (patientOf[row] = patient)))
  const trees = range(params.trees).map(() => {
    draws.fill(0)
    for (let draw = 0; draw < draws.length; draw++) draws[random.integer(draws.length)]++
    for (let row = 0; row < weights.length; row++)
      weights[row] = draws[patientOf[row]] * training.weights[row]
    return grower.grow(weights, random)
  })
  const base = range(criterion.outputs).fill(0)
  return { kind: 'trees', base, rate: 1 / trees.length, trees, gains: grower.gains }
}
