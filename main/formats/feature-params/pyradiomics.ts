import { InputError } from '../../contract/errors'
import type { FeatureParams } from '../../contract/jobs/features'
import { parseInput } from '../../contract/parse-input'
import { featureSettings, type FeatureSettingsInput } from '../../engine/features/settings'
import { families } from '../../engine/features/table'
import type { Choice } from '../../engine/table'
import {
  type ImageSettings,
  interpolators,
  pyradiomicsFile,
  type Settings,
} from './pyradiomics-schema'

const defaultClasses = ['shape', 'firstorder', 'glcm', 'gldm', 'glrlm', 'glszm', 'ngtdm']

/** By `force2Ddimension`, which counts axes from z. */
const slicePlanes = ['xy', 'xz', 'yz'] as const

type Filters = (settings: ImageSettings) => (Choice | undefined)[]

const imageTypes = new Map<string, Filters>([
  ['Original', () => [undefined]],
  [
    'Wavelet',
    ({ wavelet, level, start_level, force2D, force2Ddimension = 0 }) => [
      {
        use: 'pyradiomics-wavelet',
        wavelet,
        level,
        startLevel: start_level,
        skipAxis: force2D ? 2 - force2Ddimension : undefined,
      },
    ],
  ],
  // A sigma written as 1 is named `1`, and one written as 1.0 is named `1-0`.
  [
    'LoG',
    ({ sigma = [] }) =>
      sigma.map((mm) => ({
        use: 'pyradiomics-log',
        sigmaMm: [Number(mm)],
        wholeNumberNames: typeof mm === 'bigint',
      })),
  ],
  ['Square', () => [{ use: 'square' }]],
  ['SquareRoot', () => [{ use: 'squareroot' }]],
  ['Logarithm', () => [{ use: 'logarithm' }]],
  ['Exponential', () => [{ use: 'exponential' }]],
  ['Gradient', ({ gradientUseSpacing }) => [{ use: 'gradient', useSpacing: gradientUseSpacing }]],
  [
    'LBP2D',
    ({ lbp2DRadius, lbp2DSamples, lbp2DMethod, force2Ddimension = 0 }) => [
      {
        use: 'lbp-2d',
        radiusVoxels: lbp2DRadius,
        samples: lbp2DSamples,
        method: lbp2DMethod,
        sliceAxis: 2 - force2Ddimension,
      },
    ],
  ],
])

function familyOf(
  source: string,
  name: string,
  wanted: readonly string[] | null,
  settings: ImageSettings,
): Choice {
  const family = families.find(({ pyradiomics }) => pyradiomics === name)
  if (!family) {
    const known = families.flatMap(({ pyradiomics }) => pyradiomics ?? []).join(', ')
    throw new InputError(
      `${source}: Gyrus does not support the feature class ${name}. Choose from: ${known}.`,
    )
  }
  const idOf = (feature: string): string => {
    const id = family.features.find(({ pyradiomics }) => pyradiomics === feature)?.id
    if (id !== undefined) return id
    const known = family.features.flatMap(({ pyradiomics }) => pyradiomics ?? []).sort()
    throw new InputError(
      `${source}: the class ${name} has no feature ${feature}. Choose from: ${known.join(', ')}.`,
    )
  }
  const { distances, weightingNorm: norm } = settings
  const plane = slicePlanes[settings.force2Ddimension ?? 0]
  const offered = {
    features: wanted?.length ? wanted.map(idOf) : undefined,
    dimensions: settings.force2D ? '2.5D' : '3D',
    plane,
    planes: [plane],
    distances,
    neighbours: distances,
    directions: norm ? 'merged' : 'averaged',
    weighting: norm === 'no_weighting' ? undefined : norm,
    symmetric: settings.symmetricalGLCM,
    coarseness: settings.gldm_a,
    shift: settings.voxelArrayShift,
  }
  const taken = Object.entries(offered).filter(([key]) => key in family.params.shape)
  return { use: family.id, ...Object.fromEntries(taken) }
}

function resegmentationOf({
  resegmentRange,
  resegmentMode = 'absolute',
  resegmentShape,
}: Settings): FeatureSettingsInput['resegment'] {
  if (!resegmentRange) return undefined
  const [low, high = null] = resegmentRange.toSorted((a, b) => a - b)
  const key = { absolute: 'range', relative: 'relativeRange', sigma: 'sigma' }[resegmentMode]
  return { [key]: [low, high], shape: resegmentShape }
}

/** PyRadiomics compares no geometry when it resamples, since that puts image and mask on one grid. */
function correctMaskOf(
  { correctMask, geometryTolerance }: Settings,
  resampled: boolean,
): boolean | undefined {
  if (correctMask) return true
  const isStrict = correctMask === false || geometryTolerance !== undefined
  return isStrict && !resampled ? false : undefined
}

function notesOn(
  { additionalInfo, resampledPixelSpacing }: Settings,
  resampled: boolean,
): string[] {
  return [
    resampledPixelSpacing && !resampled
      ? 'interpolator: it is empty, so, as in PyRadiomics, the image is not resampled.'
      : [],
    additionalInfo ? 'additionalInfo: Gyrus writes no diagnostics_ columns.' : [],
  ].flat()
}

/**
 * Converts a PyRadiomics parameter file to Gyrus's feature settings. Its whole numbers must be
 * bigints.
 */
export function fromPyradiomics(
  document: { setting?: Record<string, unknown> | null },
  source: string,
): FeatureParams {
  const {
    setting = {},
    voxelSetting = {},
    imageType = {},
    featureClass = {},
  } = parseInput(pyradiomicsFile, document, source)
  const classes =
    Object.keys(featureClass).length > 0
      ? Object.entries(featureClass)
      : defaultClasses.map((name) => [name, null] as const)
  const types: [string, ImageSettings][] =
    Object.keys(imageType).length > 0 ? Object.entries(imageType) : [['Original', {}]]
  const images = types.flatMap(([type, overrides]) => {
    const filtersOf = imageTypes.get(type)
    if (!filtersOf) {
      throw new InputError(
        `${source}: Gyrus does not support the image type ${type}. Choose from: ${[...imageTypes.keys()].join(', ')}.`,
      )
    }
    const own = { ...setting, ...overrides }
    if (type === 'LoG' && !own.sigma?.length)
      throw new InputError(`${source}: LoG has no sigma. Give one, such as sigma: [1.0, 3.0].`)
    return filtersOf(own).map((filter) => ({
      filter,
      discretise: own.binCount ? { bins: own.binCount } : { width: own.binWidth ?? 25 },
      families: classes.map(([name, wanted]) =>
        familyOf(source, name, wanted, name.startsWith('shape') ? setting : own),
      ),
    }))
  })
  // An interpolator that is left empty turns resampling off.
  const spacing =
    document.setting?.interpolator === null ? undefined : setting.resampledPixelSpacing
  const { minimumROISize = 0, minimumROIDimensions = 0 } = setting
  const settings: FeatureSettingsInput = {
    convention: 'pyradiomics',
    normalise: setting.normalize
      ? { over: 'image', scale: setting.normalizeScale, clipSigma: setting.removeOutliers }
      : undefined,
    resample: spacing && {
      spacingMm: [spacing[0] || null, spacing[1] || null, spacing[2] || null],
      interpolator: interpolators[setting.interpolator ?? 'sitkBSpline'],
    },
    cropMargin: spacing || setting.preCrop ? (setting.padDistance ?? 5) : undefined,
    resegment: resegmentationOf(setting),
    smallestRegion:
      minimumROISize || minimumROIDimensions
        ? { voxels: minimumROISize + 1, dimensions: minimumROIDimensions }
        : undefined,
    images,
    maps: {
      radius: voxelSetting.kernelRadius,
      masked: voxelSetting.maskedKernel,
      outside: voxelSetting.initValue,
      plane: setting.force2D ? slicePlanes[setting.force2Ddimension ?? 0] : undefined,
    },
  }
  return {
    settings: parseInput(featureSettings, settings, source),
    label: setting.label ?? 1,
    layer: setting.label_channel,
    geometryTolerance: setting.geometryTolerance,
    correctMask: correctMaskOf(setting, spacing !== undefined),
    notes: notesOn(setting, spacing !== undefined),
  }
}
