import * as z from 'zod'
import type { Surface } from '../../engine/editing/surface'
import { planes } from '../../engine/image/orient'
import type { Grid, Vec3 } from '../../engine/image/volume'
import { regionSettings } from '../../engine/regions/settings'
import type { StoredSegmentation } from '../cohort'
import { type PreparedExam, preprocessingSettings } from '../preprocessing'
import {
  editHeader,
  grid,
  labelList,
  type Overlays,
  type Packed,
  packedLabels,
  type PackedScan,
  point,
  type ReviewRow,
  verdict,
  type ViewedExam,
  volumeKey,
} from '../viewing'
import { call } from './call'

const examId = z.int()
const volume = z.strictObject({ key: volumeKey })
/** `placed` is the scan's grid after the viewer has aligned it. */
const frame = volume.extend({ frame: z.int().min(0), placed: grid })
const cohort = z.union([z.int(), z.string()]).optional()
const edit = z.strictObject({ examId, header: editHeader, packed: packedLabels })

const preparation = z.strictObject({
  examId,
  /** A feature map uses the first sequence. */
  sequences: z.array(z.string()).min(1),
  preprocessing: preprocessingSettings.prefault({}),
  /** A mask version. By default, the main reader's latest. */
  segmentationId: z.int().optional(),
})

export const viewingCalls = {
  /** An exam by its id, or by the patient's code as results give it. */
  'viewing.exam': call(
    z.union([
      z.strictObject({ examId }),
      z.strictObject({ patient: z.string(), exam: z.string().optional(), cohort }),
    ]),
  ).returns<ViewedExam>(),
  'viewing.voxels': call(volume).returns<PackedScan>(),
  'viewing.labels': call(volume).returns<Packed>(),
  /** The slice of a scan where the mask is largest, as a PNG data URL. */
  'viewing.thumbnail': call(
    z.strictObject({ examId, sequence: z.string(), plane: z.enum(planes).default('axial') }),
  ).returns<string>(),
  /** A scan's grid after alignment with another scan. The scan is registered if needed. */
  'viewing.place': call(
    z.strictObject({ examId, sequence: z.string(), reference: z.string() }),
  ).returns<Grid>(),
  /** One surface for each label, in order. */
  'viewing.surfaces': call(z.strictObject({ packed: packedLabels, labels: labelList })).returns<
    Surface[]
  >(),
  /** The outer surface of a scan or a brain mask. */
  'viewing.outline': call(volume).returns<Surface>(),

  /**
   * `unadjusted` leaves out manual corrections, so that the viewer can apply them interactively.
   */
  'viewing.prepare': call(
    preparation.extend({
      brain: z.boolean().default(false),
      unadjusted: z.boolean().default(false),
    }),
    'Preparing an exam',
  ).returns<PreparedExam>(),
  'viewing.regions': call(
    preparation.extend({ regions: regionSettings, mirrorShiftMm: point.optional() }),
    'Deriving regions',
  ).returns<Overlays>(),
  'viewing.maps': call(
    // A worker validates the features, so that starting Gyrus need not load their engine.
    preparation.extend({ features: z.record(z.string(), z.unknown()) }),
    'Computing feature maps',
  ).returns<Overlays>(),

  'viewing.grow': call(
    frame.extend({
      grid,
      seedMm: point,
      reachMm: z.number().positive(),
      tolerance: z.number().min(0).max(1),
    }),
  ).returns<Packed>(),
  'viewing.snake': call(
    frame.extend({ slice: grid, outlineMm: z.array(point).min(3).readonly() }),
  ).returns<Vec3[]>(),
  'viewing.saveDraft': call(edit).returns<void>(),
  'viewing.discardDraft': call(z.strictObject({ examId })).returns<void>(),
  /** Stores the reader's next version, unless it is the same as the latest, and drops the draft. */
  'viewing.saveVersion': call(edit).returns<StoredSegmentation & { isNew: boolean }>(),

  /** Worst first. */
  'viewing.review': call(z.strictObject({ cohort })).returns<ReviewRow[]>(),
  'viewing.checkQuality': call(z.strictObject({ cohort }), 'Checking quality').returns<void>(),
  /**
   * Stores a review verdict. `excluded` leaves the patient out of studies, with the note as the
   * reason, and only `cohorts.exclude` undoes that. Null removes any other verdict.
   */
  'viewing.judge': call(
    z.strictObject({
      cohort,
      examId,
      verdict: verdict.nullable(),
      note: z.string().trim().max(500).default(''),
      /** Accepts an exam although it has no mask, or has unsaved edits. */
      confirmed: z.boolean().default(false),
    }),
  ).returns<void>(),
}
