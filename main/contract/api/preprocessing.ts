import * as z from 'zod'
import { maskPlacement } from '../../engine/image/mask-grid'
import type { Transform } from '../jobs/preprocessing'
import {
  adjustment,
  n4Settings,
  type QualityRow,
  strippingMethod,
  transformKind,
} from '../preprocessing'
import { call } from './call'
import { fileToWrite, pathToRead } from './paths'

export const preprocessingCalls = {
  'preprocessing.register': call(
    z.strictObject({
      fixedPath: pathToRead,
      movingPath: pathToRead,
      outputPath: fileToWrite,
      transform: transformKind.default('rigid'),
      /** A mask of the moving image, which is moved with it. */
      mask: z.strictObject({ path: pathToRead, outputPath: fileToWrite }).optional(),
      maskPlacement: maskPlacement.optional(),
    }),
    'Registering',
  ).returns<Transform>(),
  'preprocessing.n4': call(
    z.strictObject({
      imagePath: pathToRead,
      outputPath: fileToWrite,
      maskPath: pathToRead.optional(),
      maskPlacement: maskPlacement.optional(),
      n4: n4Settings.prefault({}),
    }),
    'Correcting the bias field',
  ).returns<void>(),
  'preprocessing.strip': call(
    z.strictObject({
      imagePath: pathToRead,
      outputPath: fileToWrite,
      /** Where to write the skull-stripped image. `outputPath` gets its mask. */
      brainPath: fileToWrite.optional(),
      method: strippingMethod,
    }),
    'Finding the brain',
  ).returns<void>(),
  /** The scores of each exam's latest preparation, worst first. */
  'preprocessing.quality': call(
    z.strictObject({ cohortId: z.int().optional(), examId: z.int().optional() }),
  ).returns<QualityRow[]>(),
  /** Stores a correction to a scan's registration, for the next run. Null removes it. */
  'preprocessing.adjust': call(
    z.strictObject({ examId: z.int(), sequence: z.string(), adjustment: adjustment.nullable() }),
  ).returns<void>(),
}
