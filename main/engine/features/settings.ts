import * as z from 'zod'
import { filterChoice } from '../filters/table'
import { choiceOf } from '../table'
import { discretisation } from './discretisation'
import { conventions } from './family'
import { families, ibsiFamilies } from './table'
import { texturePlanes } from './texture/directions'

const familyList = z.array(choiceOf(families)).max(200)

const limit = z.number().nullable()
const limits = z
  .tuple([limit, limit])
  .refine(
    ([low, high]) => low === null || high === null || low <= high,
    'give the lower limit first',
  )

const normalise = z.strictObject({
  over: z
    .enum(['brain', 'region', 'image'])
    .default('brain')
    .describe('The voxels whose mean and standard deviation are used. Brain needs a brain mask.'),
  scale: z.number().positive().default(1).describe('Multiplies the z-scores.'),
  clipSigma: z.number().positive().describe('Hold z-scores within this distance of 0.').optional(),
})

const spacing = z.number().min(0.01).max(100)

const resample = z.strictObject({
  spacingMm: z
    .union([spacing, z.tuple([spacing.nullable(), spacing.nullable(), spacing.nullable()])], {
      error: 'give one spacing from 0.01 to 100 mm, or three (null leaves an axis as it is)',
    })
    .describe(
      'The new spacing: one number, or one for each voxel axis, where null leaves an axis alone.',
    ),
  interpolator: z
    .enum(['nearest', 'linear', 'cubic'])
    .default('cubic')
    .describe('For the image. Cubic is a B-spline.'),
  maskInterpolator: z
    .enum(['nearest', 'linear'])
    .describe('For the mask. By default linear, or nearest under the PyRadiomics convention.')
    .optional(),
  maskThreshold: z
    .number()
    .gt(0)
    .max(1)
    .default(0.5)
    .describe('The share of a new voxel that must lie in the mask.'),
  round: z
    .boolean()
    .default(false)
    .describe('Round the new values to whole numbers, as IBSI does for CT.'),
})

const resegment = z.strictObject({
  range: limits.describe('Keep the voxels within these values; null is no limit.').optional(),
  relativeRange: limits
    .describe("Keep the voxels within these fractions of the region's greatest value.")
    .optional(),
  sigma: z
    .union([z.number().positive(), limits])
    .describe(
      'Then keep those within this many standard deviations of the mean, or within a pair such as [-3, 2].',
    )
    .optional(),
  shape: z.boolean().default(false).describe('Measure shape on the voxels that are kept, too.'),
})

const image = z.strictObject({
  filter: filterChoice.describe('The filter. With none, the image itself is measured.').optional(),
  families: familyList.describe('Families for this image, in place of the common ones.').optional(),
  discretise: discretisation
    .describe('Grey levels for this image, in place of the common ones.')
    .optional(),
  zScore: z
    .boolean()
    .default(false)
    .describe('Z-score each response over the brain before measuring it.'),
})

const maps = z.strictObject({
  radius: z
    .int()
    .min(1)
    .max(15)
    .default(1)
    .describe('The window reaches this many voxels each way.'),
  plane: z
    .enum(texturePlanes)
    .describe('Keep the window within one slice of this plane.')
    .optional(),
  masked: z
    .boolean()
    .default(true)
    .describe('Count only the voxels of the window that lie in the region.'),
  // Plans and model files are JSON, which writes NaN as null.
  outside: z
    .union([z.number(), z.nan(), z.null()])
    .default(0)
    .describe('The value of a map outside the region; null is NaN.'),
})

/** The features section of a study. The steps run in the order of its keys. */
export const featureSettings = z.strictObject({
  convention: z
    .enum(conventions)
    .default('ibsi')
    .describe("Whose names, bin edges, grid and edge cases to follow: IBSI's or PyRadiomics'."),
  normalise: normalise.describe('Turn the image into z-scores first.').optional(),
  resample: resample.describe('Interpolate the image and the mask to another spacing.').optional(),
  cropMargin: z
    .int()
    .min(0)
    .describe(
      "Cut the image this many voxels from the region before filtering, as PyRadiomics' padDistance does.",
    )
    .optional(),
  resegment: resegment.describe('Leave out voxels by their value.').optional(),
  smallestRegion: z
    .strictObject({
      voxels: z.int().min(1).default(1).describe('The fewest voxels.'),
      dimensions: z
        .int()
        .min(0)
        .max(3)
        .default(0)
        .describe('The fewest axes along which it is over one voxel long.'),
    })
    .describe('Refuse a region that is smaller than this.')
    .optional(),
  images: z
    .array(image)
    .min(1)
    .max(200)
    .prefault([{}])
    .describe('The images to measure: the scan itself, and responses of filters.'),
  discretise: discretisation
    .default({ bins: 32 })
    .describe(
      'How values become grey levels. A fixed number of bins suits MRI, whose units are arbitrary.',
    ),
  families: familyList
    .prefault(ibsiFamilies.map(({ id }) => ({ use: id })))
    .describe('The feature families. One may be listed again with other parameters.'),
  maps: maps.prefault({}).describe('The sliding window of feature maps.'),
})

export type FeatureSettings = z.output<typeof featureSettings>
export type FeatureSettingsInput = z.input<typeof featureSettings>
