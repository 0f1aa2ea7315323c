import * as z from 'zod'

/** The parser gives a number that was written with no decimal point as a bigint. */
const written = z.union([z.number(), z.bigint()], { error: 'expected a number' })
const number = (schema: z.ZodNumber): z.ZodType<number> => written.transform(Number).pipe(schema)
const positive = number(z.number().positive())
const whole = (least: number, most = 2 ** 31): z.ZodType<number> =>
  number(z.number().int().min(least).max(most))

/** A strict object whose keys may also be left empty, as PyRadiomics' own examples leave them. */
function section<Shape extends z.ZodRawShape>(
  shape: Shape,
  where: string,
): z.ZodType<Partial<z.output<z.ZodObject<Shape>>>> {
  const known = z
    .strictObject(shape, {
      error: (issue) =>
        issue.code === 'unrecognized_keys'
          ? `Gyrus does not support ${issue.keys.join(', ')} ${where}. Check the spelling, or remove it`
          : undefined,
    })
    .partial()
  const withoutEmpty = (value: unknown): unknown =>
    typeof value === 'object' && !Array.isArray(value)
      ? Object.fromEntries(
          Object.entries(value ?? {}).filter(
            ([key, entry]) => entry !== null || !Object.hasOwn(shape, key),
          ),
        )
      : value
  return z.preprocess(withoutEmpty, known) as z.ZodType<Partial<z.output<z.ZodObject<Shape>>>>
}

/** Settings that an image type may override. */
const imageSettings = {
  binWidth: positive,
  binCount: whole(1),
  distances: z.array(whole(1)).min(1),
  force2D: z.boolean(),
  force2Ddimension: whole(0, 2),
  voxelArrayShift: number(z.number()),
  symmetricalGLCM: z.boolean(),
  weightingNorm: z.enum(['manhattan', 'euclidean', 'infinity', 'no_weighting']),
  gldm_a: whole(0),
  sigma: z.array(written.refine((sigma) => sigma > 0, 'a sigma must be above 0')),
  wavelet: z.string(),
  start_level: whole(0),
  level: whole(1),
  gradientUseSpacing: z.boolean(),
  lbp2DRadius: positive,
  lbp2DSamples: whole(1),
  lbp2DMethod: z.string(),
}

/** By SimpleITK's name or number. */
export const interpolators = {
  sitkNearestNeighbor: 'nearest',
  sitkLinear: 'linear',
  sitkBSpline: 'cubic',
  1: 'nearest',
  2: 'linear',
  3: 'cubic',
} as const

const caseSettings = {
  label: whole(1),
  label_channel: whole(0),
  minimumROIDimensions: whole(1, 3),
  minimumROISize: whole(1),
  geometryTolerance: positive,
  correctMask: z.boolean(),
  additionalInfo: z.boolean(),
  normalize: z.boolean(),
  normalizeScale: positive,
  removeOutliers: positive,
  resampledPixelSpacing: z
    .array(number(z.number().min(0)))
    .min(2)
    .max(3),
  interpolator: z.coerce.string().pipe(
    z.enum(['sitkNearestNeighbor', 'sitkLinear', 'sitkBSpline', '1', '2', '3'], {
      error: ({ input }) =>
        `Gyrus does not support ${String(input)}. Use sitkNearestNeighbor, sitkLinear or sitkBSpline`,
    }),
  ),
  padDistance: whole(0),
  preCrop: z.boolean(),
  resegmentRange: z.array(number(z.number())).min(1).max(2),
  resegmentMode: z.enum(['absolute', 'relative', 'sigma']),
  resegmentShape: z.boolean(),
}

const imageType = section(imageSettings, 'for one image type')

export const pyradiomicsFile = section(
  {
    setting: section({ ...imageSettings, ...caseSettings }, 'as a setting'),
    voxelSetting: section(
      {
        kernelRadius: whole(1),
        maskedKernel: z.boolean(),
        initValue: z.union([z.nan(), z.literal('nan').transform(() => NaN), number(z.number())]),
        voxelBatch: whole(1),
      },
      'as a voxel setting',
    ),
    imageType: z.record(z.string(), imageType),
    featureClass: z.record(z.string(), z.array(z.string()).nullable()),
  },
  'in a PyRadiomics parameter file',
)

export type PyradiomicsFile = z.output<typeof pyradiomicsFile>
export type ImageSettings = z.output<typeof imageType>
export type Settings = NonNullable<PyradiomicsFile['setting']>
