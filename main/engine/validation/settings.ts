import * as z from 'zod'
import { pipelineSettings } from '../learning/settings'
import { choiceOf } from '../table'
import { levelSettingsList } from './clinical-levels'
import { schemes } from './splitting/schemes'
import { thresholdRule } from './threshold-rules'

const name = z.string().trim().min(1).max(100)

const distinctNames = (list: readonly { name?: string }[]): boolean => {
  const names = list.flatMap((item) => item.name ?? [])
  return new Set(names).size === names.length
}

const tuning = z.strictObject({
  entry: name.describe('The step, selector or learner, as its "use" names it.'),
  parameter: name.describe('Which of its parameters to tune.'),
  values: z
    .array(z.union([z.number(), z.string(), z.boolean()]))
    .min(1)
    .max(100)
    .describe('The values to try. Where several do equally well, the first is taken.'),
})
export type Tuning = z.infer<typeof tuning>

const modelSettings = z.strictObject({
  name: name
    .optional()
    .describe("What the results call this model. By default, its learner's name."),
  ...pipelineSettings.shape,
  tune: z
    .array(tuning)
    .max(5)
    .default([])
    .describe('Parameters chosen in inner folds. Every combination of their values is tried.'),
})
export type ModelSettings = z.infer<typeof modelSettings>

const patterns = z.array(z.string().min(1).max(300)).max(1000)

const arm = z.strictObject({
  name: name.describe('What the results call this arm.'),
  features: patterns
    .min(1)
    .default(['*'])
    .describe('The names of its features. * stands for any text, and letter case is ignored.'),
  except: patterns.default([]).describe('Features to leave out, written in the same way.'),
  covariates: z.boolean().default(true).describe('Whether the clinical covariates join them.'),
})
export type ArmSettings = z.infer<typeof arm>

const combination = z.enum(['choose', 'vote']).default('choose')
export const voting = z.enum(['mean', 'majority'])

export const analysisSettings = z.strictObject({
  models: z
    .array(modelSettings)
    .max(20)
    .refine(distinctNames, 'Give each model a different name')
    .default([])
    .describe('The pipelines to compare on the same folds. With none, the default blend is used.'),
  arms: z
    .array(arm)
    .max(30)
    .refine(distinctNames, 'Give each arm a different name')
    .default([])
    .describe(
      'Named sets of features, on each of which every model is tried. With none, all features are one arm.',
    ),
  combine: z
    .strictObject({
      arms: combination.describe('Choose one arm in inner folds, or let all arms vote.'),
      models: combination.describe('Choose one model in inner folds, or let all models vote.'),
      vote: voting
        .default('mean')
        .describe('How arms and models vote: by their mean probability, or one vote each.'),
      rows: voting
        .default('mean')
        .describe('How the rows of one sample, such as its time points or voxels, vote.'),
    })
    .prefault({})
    .describe('How several predictions become the one that the headline scores.'),
  validation: z
    .array(choiceOf(schemes))
    .min(1)
    .max(5)
    .prefault([{ use: 'k-fold' }])
    .describe('How patients are held out. The first scheme gives the headline.'),
  inner: z
    .strictObject({
      folds: z
        .int()
        .min(2)
        .max(20)
        .default(5)
        .describe('How many parts each training set is divided into.'),
      metric: z
        .enum(['discrimination', 'accuracy'])
        .default('discrimination')
        .describe('What the choice maximises: the AUC or C-index, or accuracy.'),
    })
    .prefault({})
    .describe('The inner folds in which parameters, models and arms are chosen.'),
  threshold: thresholdRule
    .prefault({ use: 'youden' })
    .describe(
      'For two classes: how the probability above which the positive class is predicted is chosen from the training patients of each fold.',
    ),
  survivalCut: z
    .union([z.number().positive(), z.literal('mixture')])
    .optional()
    .describe(
      'Turns survival into short and long: the cut in days, or "mixture" to have a two-component Gaussian mixture propose it.',
    ),
  horizonsDays: z
    .array(z.number().positive())
    .max(20)
    .default([])
    .describe(
      'The days at which predicted survival is scored. By default, the deciles of the event times.',
    ),
  levels: levelSettingsList
    .default([])
    .describe(
      'For clinical variables: the values to merge into one level, those that mean missing, and the reference level. A variable of numbers that is listed here becomes categorical.',
    ),
  subgroups: z
    .array(name)
    .max(5)
    .default([])
    .describe('Clinical variables. The first validation is repeated within each of their values.'),
  resamples: z
    .int()
    .min(100)
    .max(10_000)
    .default(1000)
    .describe('Bootstrap samples of patients behind each interval.'),
  importance: z
    .boolean()
    .default(true)
    .describe('Measure permutation importance on the held-out patients.'),
  permutations: z
    .int()
    .min(0)
    .max(10_000)
    .default(0)
    .describe(
      'For a permutation test: how many times the whole analysis is repeated on shuffled outcomes.',
    ),
  audit: z
    .boolean()
    .default(false)
    .describe(
      'Also select and tune on all patients before validating, as many papers do, to show how much that inflates the score. It is never the headline.',
    ),
})
export type AnalysisSettings = z.infer<typeof analysisSettings>
