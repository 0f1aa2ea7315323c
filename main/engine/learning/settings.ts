import * as z from 'zod'
import { type Choice, choiceOf } from '../table'
import { learners } from './learners'
import { selectors } from './selectors'
import { steps } from './steps'
import { areDistinct } from './stored'

export const pipelineSettings = z.strictObject({
  steps: z
    .array(choiceOf(steps))
    .refine((list) => areDistinct(list.map(({ use }) => use)), 'List each step only once')
    .default([])
    .describe(
      'Preparation learned from the training patients. Steps run in a fixed order; encode, impute and scale run even when they are not listed.',
    ),
  selectors: z
    .array(choiceOf(selectors))
    .max(20)
    .default([])
    .describe('Feature selectors. Each chooses among the features that the one before it kept.'),
  learner: choiceOf(learners).optional().describe('The model. By default, blend.'),
  covariates: z
    .enum(['protected', 'compete'])
    .default('protected')
    .describe(
      'Protected clinical covariates pass every selector and are not penalised. Competing ones are selected and penalised like features.',
    ),
})
export type PipelineSettings = z.infer<typeof pipelineSettings>

export const defaultLearner: Choice = { use: 'blend' }
