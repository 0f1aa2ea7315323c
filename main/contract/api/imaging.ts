import * as z from 'zod'
import { labelNaming } from '../../engine/image/labels'
import { maskPlacement } from '../../engine/image/mask-grid'
import { folderOptions, type FolderPreview, type SequenceRule } from '../folder'
import type { Conversion } from '../images'
import { type ImportEffects, type ImportResult, importSettings } from '../import'
import { call } from './call'
import { fileToWrite, pathToRead } from './paths'

export const dicomFormat = z.enum(['dicom-seg', 'rtstruct'])

export type DicomFormat = z.output<typeof dicomFormat>

export const dicomNamesPatientNote =
  'DICOM files name the patient as their source series does, so that an archive can file them. Do not share them as anonymous data.'

const conversion = z.strictObject({
  inputPath: pathToRead.describe(
    'An image or a segmentation: a file, or a folder with one DICOM series.',
  ),
  outputPath: fileToWrite.describe('A name ending in .nii.gz, .nii, .nrrd, .seg.nrrd or .dcm.'),
  format: dicomFormat.optional().describe('What a .dcm file is written as. By default, DICOM SEG.'),
  image: z.int().min(1).optional().describe('Which image, where the DICOM holds several.'),
  volume: z.int().min(1).optional().describe('Write only this volume of a 4D image, from 1.'),
  referencePath: pathToRead
    .optional()
    .describe('The image on whose grid a segmentation is written.'),
  labels: labelNaming.optional(),
  maskPlacement: maskPlacement.optional(),
  deface: z.boolean().optional().describe('Remove the face from a scan of a head.'),
})

export type ConversionRequest = z.output<typeof conversion>

const folderImport = folderOptions.extend({
  ...importSettings.shape,
  skipDamaged: z
    .boolean()
    .default(false)
    .describe('Leave out images that cannot be read, rather than import nothing.'),
})

export type FolderImport = z.output<typeof folderImport>

export const imagingCalls = {
  'imaging.convert': call(conversion, 'Converting').returns<Conversion>(),
  'imaging.scanFolder': call(folderOptions, 'Scanning a folder').returns<FolderPreview>(),
  /** Previews the last scanned folder with other rules or choices, without reading it again. */
  'imaging.previewFolder': call(folderOptions).returns<FolderPreview>(),
  /**
   * A picture of one image of the last scanned folder, as a data URL. Null if that scan is no
   * longer in memory.
   */
  'imaging.thumbnail': call(z.strictObject({ image: z.string() })).returns<string | null>(),
  /**
   * Previews the import of the last scanned folder. Changes nothing. `hiddenIds` are the ids that
   * would get pseudonyms.
   */
  'imaging.previewImport': call(folderImport).returns<ImportEffects & { hiddenIds: string[] }>(),
  'imaging.importFolder': call(folderImport, 'Importing a folder').returns<ImportResult>(),
  'imaging.sequenceRules': call(z.strictObject({})).returns<{
    saved: SequenceRule[]
    builtIn: SequenceRule[]
  }>(),
  'imaging.saveSequenceRules': call(
    folderOptions.pick({ rules: true, rulesPath: true }),
  ).returns<void>(),
}
