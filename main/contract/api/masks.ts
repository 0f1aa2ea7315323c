import * as z from 'zod'
import { maskPlacement } from '../../engine/image/mask-grid'
import { labelNaming } from '../../engine/image/labels'
import type { MaskComparison } from '../mask-comparison'
import { cohortChoice } from '../import'
import { call } from './call'
import { fileToWrite, pathToRead } from './paths'

const comparison = z.strictObject({
  labels: labelNaming.optional(),
  format: z
    .enum(['csv', 'json'])
    .optional()
    .describe('By default JSON for a .json file, and otherwise CSV.'),
  outPath: fileToWrite.describe('The file to write. With none, the text is returned.').optional(),
})

const ofFiles = comparison.extend({ maskPlacement: maskPlacement.optional() })

const readers = z
  .array(z.string().trim())
  .length(2)
  .optional()
  .describe('The two readers. By default, the only two.')

const title = 'Comparing masks'

export const maskCalls = {
  'masks.compareFiles': call(
    ofFiles.extend({ firstPath: pathToRead, secondPath: pathToRead }),
    title,
  ).returns<MaskComparison>(),
  /**
   * Compares two readers of a manifest, or its main masks with those that `gyrus segment` wrote in
   * a folder.
   */
  'masks.compareManifest': call(
    ofFiles.extend({ path: pathToRead, folderPath: pathToRead.optional(), readers }),
    title,
  ).returns<MaskComparison>(),
  /** Compares two readers' latest masks, on the exams that both have segmented. */
  'masks.compareReaders': call(
    comparison.extend({ cohort: cohortChoice, readers }),
    title,
  ).returns<MaskComparison>(),
}
