import * as z from 'zod'
import { call, userPath } from './call'

const choices = {
  paramsPath: userPath
    .describe('The features section of a study, or a PyRadiomics parameter file.')
    .optional(),
  label: z
    .string()
    .min(1)
    .describe("The mask's labels: values or names, separated by commas, or all.")
    .optional(),
}

const oneCase = {
  imagePath: userPath,
  maskPath: userPath,
  brainPath: userPath.describe('A brain mask, for z-scoring over the brain.').optional(),
  ...choices,
}

const output = {
  format: z
    .enum(['csv', 'json'])
    .describe('By default JSON for a .json file, and otherwise CSV.')
    .optional(),
  outPath: userPath.describe('The file to write. With none, the text is returned.').optional(),
}

export const featureCalls = {
  'features.extract': call(
    z.strictObject({ ...oneCase, ...output }),
    'Extracting features',
  ).returns<{ text: string }>(),
  'features.extractBatch': call(
    z.strictObject({ batchPath: userPath, ...choices, ...output }),
    'Extracting features',
  ).returns<{ text: string }>(),
  'features.maps': call(
    z.strictObject({ ...oneCase, outPath: userPath }),
    'Making feature maps',
  ).returns<{ paths: string[] }>(),
}
