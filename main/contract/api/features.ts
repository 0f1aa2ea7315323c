import * as z from 'zod'
import { maskPlacement } from '../../engine/image/mask-grid'
import { call } from './call'
import { fileToWrite, folderToWrite, pathToRead } from './paths'

const choices = {
  paramsPath: pathToRead
    .describe('The features section of a study, or a PyRadiomics parameter file.')
    .optional(),
  label: z
    .string()
    .min(1)
    .describe("The mask's labels: values or names, separated by commas, or all.")
    .optional(),
  maskPlacement: maskPlacement.optional(),
}

const oneCase = {
  imagePath: pathToRead,
  maskPath: pathToRead,
  brainPath: pathToRead.describe('A brain mask, for z-scoring over the brain.').optional(),
  ...choices,
}

const output = {
  format: z
    .enum(['csv', 'json'])
    .describe('By default JSON for a .json file, and otherwise CSV.')
    .optional(),
  outPath: fileToWrite.describe('The file to write. With none, the text is returned.').optional(),
}

export const featureCalls = {
  'features.extract': call(
    z.strictObject({ ...oneCase, ...output }),
    'Extracting features',
  ).returns<{ text: string }>(),
  'features.extractBatch': call(
    z.strictObject({ batchPath: pathToRead, ...choices, ...output }),
    'Extracting features',
  ).returns<{ text: string }>(),
  'features.maps': call(
    z.strictObject({ ...oneCase, outPath: folderToWrite() }),
    'Making feature maps',
  ).returns<{ paths: string[] }>(),
}
