import * as z from 'zod'
import { labelNaming } from '../engine/image/labels'
import { sequenceName } from '../engine/study/measurement'
import { protocolFault, protocolSettings } from '../engine/study/protocol'
import { analysisSettings } from '../engine/validation/settings'
import { preprocessingSettings } from './preprocessing'

const name = z.string().trim().min(1).max(200)
const names = z.array(name).max(100)

const namedClass = z.strictObject({
  name: name.describe('What the results call the class.'),
  values: z
    .array(z.union([name, z.number()]))
    .max(100)
    .default([])
    .describe(
      'Values of the variable that mean this class, beside its name. Case is ignored, and * stands for any text.',
    ),
})

export const outcomeSettings = z.discriminatedUnion(
  'use',
  [
    z
      .strictObject({
        use: z.literal('classes'),
        variable: name.describe('The clinical variable to predict.'),
        classes: z
          .array(namedClass)
          .max(50)
          .default([])
          .describe(
            'With two classes, the second is the positive class. Patients in no class are left out. By default, each value is a class.',
          ),
      })
      .describe('A class that a clinical variable gives, such as grade or diagnosis.'),
    z
      .strictObject({
        use: z.literal('survival'),
        endpoint: name.optional().describe("By default, the cohort's only endpoint, or overall."),
      })
      .describe('The time to an event.'),
    z
      .strictObject({
        use: z.literal('labels'),
        labels: names
          .default([])
          .describe('The names of the labels to tell apart. By default, all.'),
        standsInFor: name
          .optional()
          .describe('The outcome that the labels only stand in for. The results then say so.'),
      })
      .describe(
        "Which label a region has. Each label of each patient is a sample, and stands as that sample's tumour.",
      ),
  ],
  { error: '"use" must be one of: classes, survival, labels' },
)

/** How images become features. A model file holds one. */
export const recipeSettings = protocolSettings.extend({
  sequenceNames: z
    .array(
      z.strictObject({
        study: sequenceName.describe('The name in this study.'),
        cohort: sequenceName.describe('What the cohort calls that sequence.'),
      }),
    )
    .max(20)
    .default([])
    .describe('For sequences that the cohort knows by another name.'),
  labels: labelNaming.optional(),
  segmenter: name
    .optional()
    .describe(
      'Segments the exams that have no mask: glioma, which is shipped, or the id of a segmenter of the workspace.',
    ),
  exams: z
    .enum(['first', 'each'])
    .default('first')
    .describe(
      "Measure each patient's first exam, or make every exam a sample. All the exams of a patient stay in one fold.",
    ),
  baselineVariable: name
    .optional()
    .describe(
      "A clinical variable that, where it has a value, gives an exam's last frame before the bolus, counted from 0.",
    ),
  preprocessing: preprocessingSettings.prefault({}).describe('From raw scans to aligned ones.'),
})

const studyFields = z.strictObject({
  name: name.default('study').describe('The name of the study and its runs.'),
  question: z
    .string()
    .max(1000)
    .default('')
    .describe('The question of the study, in plain words. The report begins with it.'),
  seed: z
    .int()
    .min(0)
    .default(1)
    .describe('The random seed. The same study, data and seed give the same results.'),
  outcome: outcomeSettings.optional().describe('What is to be predicted.'),
  covariates: names
    .default([])
    .describe(
      'Clinical variables that the model uses together with the features. They also form the clinical baseline.',
    ),
  optionalCovariates: names
    .default([])
    .describe('Covariates that are left out, with a note, where the cohort lacks them.'),
  site: name
    .optional()
    .describe('The variable that names the site or scanner, for ComBat and leave-one-site-out.'),
  volume: name
    .optional()
    .describe(
      "The variable or imported column that holds the tumour volume. By default it is measured, or found by its name in the study's tables.",
    ),
  featureTables: names
    .default([])
    .describe('Imported feature tables whose columns join the features.'),
  ...recipeSettings.shape,
  reader: name
    .optional()
    .describe(
      "Whose masks to measure, such as a segmenter's. By default, each exam's main reader's.",
    ),
  commonVoxelSize: z
    .boolean()
    .default(true)
    .describe(
      'Where voxel sizes differ between exams and the features name no size, resample all to one size.',
    ),
  replicates: z
    .strictObject({
      readers: z.boolean().default(false).describe("Measure the other readers' segmentations too."),
      marginsMm: z
        .array(z.number().min(-20).max(20))
        .max(10)
        .default([])
        .describe(
          'Measure again with every region widened, or if negative narrowed, by each of these.',
        ),
    })
    .prefault({})
    .describe('Repeated measurements, by which the robustness step judges features.'),
  analysis: analysisSettings
    .prefault({})
    .describe(
      'Models and validation. An arm with {sequence} in its name is repeated for each sequence.',
    ),
})

export const studySettings = studyFields.superRefine((study, context) => {
  const message = protocolFault(study)
  if (message) context.addIssue({ code: 'custom', message })
})

export type Study = z.output<typeof studySettings>
export type StudyInput = z.input<typeof studySettings>
export type StudyOutcome = z.output<typeof outcomeSettings>
export type Recipe = z.output<typeof recipeSettings>
