import * as z from 'zod'
import type { Transform } from '../jobs/preprocessing'
import {
  adjustment,
  n4Settings,
  type QualityRow,
  strippingMethod,
  transformKind,
} from '../preprocessing'
import { call, userPath } from './call'

export const preprocessingCalls = {
  'preprocessing.register': call(
    z.strictObject({
      fixedPath: userPath,
      movingPath: userPath,
      outputPath: userPath,
      transform: transformKind.default('rigid'),
      /** A mask of the moving image, which follows it. */
      mask: z.strictObject({ path: userPath, outputPath: userPath }).optional(),
    }),
    'Registering',
  ).returns<Transform>(),
  'preprocessing.n4': call(
    z.strictObject({
      imagePath: userPath,
      outputPath: userPath,
      maskPath: userPath.optional(),
      n4: n4Settings.prefault({}),
    }),
    'Correcting the bias field',
  ).returns<void>(),
  'preprocessing.strip': call(
    z.strictObject({
      imagePath: userPath,
      outputPath: userPath,
      /** Where to write the stripped image, beside its mask. */
      brainPath: userPath.optional(),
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
