import * as z from 'zod'
import { filterChoice } from '../filters/table'
import { choiceOf } from '../table'
import { conventions } from './convention'
import { discretisation } from './discretisation'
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
  clipSigma: z
    .number()
    .positive()
    .describe('Clips z-scores at plus and minus this value.')
    .optional(),
})

const spacing = z.number().min(0.01).max(100)

const resample = z.strictObject({
  spacingMm: z
    .union([spacing, z.tuple([spacing.nullable(), spacing.nullable(), spacing.nullable()])], {
      error: 'give one spacing from 0.01 to 100 mm, or three (null leaves an axis as it is)',
    })
    .describe(
      'The new voxel size. Give one number, or one for each axis. null leaves an axis unchanged.',
    ),
  interpolator: z
    .enum(['nearest', 'linear', 'cubic'])
    .default('cubic')
    .describe('The interpolation of the image. Cubic is a B-spline.'),
  maskInterpolator: z
    .enum(['nearest', 'linear'])
    .describe(
      'The interpolation of the mask. The default is linear for IBSI, and nearest for PyRadiomics.',
    )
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
      'Keep the voxels within this many standard deviations of the mean. A pair such as [-3, 2] gives separate limits.',
    )
    .optional(),
  shape: z.boolean().default(false).describe('Also use only the kept voxels for shape features.'),
})

const image = z.strictObject({
  filter: filterChoice.describe('The filter. With none, the image itself is measured.').optional(),
  families: familyList.describe('Separate feature families for this image.').optional(),
  discretise: discretisation.describe('Separate grey levels for this image.').optional(),
  zScore: z
    .boolean()
    .default(false)
    .describe('Z-score each response over the brain before measuring it.'),
})

const maps = z.strictObject({
  radius: z.int().min(1).max(15).default(1).describe('The radius of the window, in voxels.'),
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
    .describe('Whether feature names and definitions follow IBSI or PyRadiomics.'),
  normalise: normalise
    .describe('Converts the intensities to z-scores before measuring.')
    .optional(),
  resample: resample.describe('Resamples the image and the mask to another voxel size.').optional(),
  cropMargin: z
    .int()
    .min(0)
    .describe(
      'Crops the image to the region plus this many voxels before filtering, like padDistance in PyRadiomics.',
    )
    .optional(),
  resegment: resegment.describe('Leaves out voxels with extreme intensities.').optional(),
  smallestRegion: z
    .strictObject({
      voxels: z.int().min(1).default(1).describe('The minimum number of voxels.'),
      dimensions: z
        .int()
        .min(0)
        .max(3)
        .default(0)
        .describe('The region must be longer than one voxel along this many axes.'),
    })
    .describe('Refuses a region that is smaller than this.')
    .optional(),
  images: z
    .array(image)
    .min(1)
    .max(200)
    .prefault([{}])
    .describe('The images to measure: the scan itself, and filtered images.'),
  discretise: discretisation
    .default({ bins: 32 })
    .describe(
      'How intensities are divided into grey levels. A fixed number of bins suits MRI, whose units are arbitrary.',
    ),
  families: familyList
    .prefault(ibsiFamilies.map(({ id }) => ({ use: id })))
    .describe('The feature families. One may be listed again with other parameters.'),
  maps: maps.prefault({}).describe('The sliding window of feature maps.'),
})

export type FeatureSettings = z.output<typeof featureSettings>
export type FeatureSettingsInput = z.input<typeof featureSettings>
