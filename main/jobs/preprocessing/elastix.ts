import { elastixNode } from '@itk-wasm/elastix'
import { type Mat3, type Vec3, vec3, type Volume } from '../../engine/image/volume'
import { InputError } from '../../engine/input-error'
import { about, mat3, rotation, type Transform } from '../../engine/registration/transform'
import { notRegistered } from '../../engine/registration/working-copy'
import { toItkImage } from '../../formats/image/itk-image'

/** One transform to be fitted, from coarse to fine. */
export interface Stage {
  readonly kind: 'rigid' | 'affine' | 'bspline'
  /** The resolution of each level. */
  readonly levelsMm: readonly number[]
  /** At each level. */
  readonly iterations: number
  readonly samples: number
  /** Between the control points of a B-spline, at the last level. */
  readonly latticeMm?: number
}

type ParameterMap = Record<string, string[]>

const transformNames = {
  rigid: 'EulerTransform',
  affine: 'AffineTransform',
  bspline: 'RecursiveBSplineTransform',
}

function schedule({ grid }: Volume, levelsMm: readonly number[]): number[] {
  return levelsMm.flatMap((mm) => grid.spacingMm.map((own) => Math.max(1, Math.round(mm / own))))
}

function parameterMap(stage: Stage, fixed: Volume, moving: Volume): ParameterMap {
  const parameters = {
    Registration: 'MultiResolutionRegistration',
    Transform: transformNames[stage.kind],
    Metric: 'AdvancedMattesMutualInformation',
    NumberOfHistogramBins: 32,
    Optimizer: 'AdaptiveStochasticGradientDescent',
    MaximumNumberOfIterations: stage.iterations,
    AutomaticParameterEstimation: true,
    // The faster estimate from displacements takes wild steps when it starts at the optimum.
    ASGDParameterEstimationMethod: 'Original',
    MaximumStepLength: stage.levelsMm.map((mm) => mm / 3),
    NumberOfJacobianMeasurements: 1000,
    NumberOfSamplesForExactGradient: 10_000,
    AutomaticScalesEstimation: true,
    AutomaticTransformInitialization: false,
    ImageSampler: 'RandomCoordinate',
    NumberOfSpatialSamples: stage.samples,
    NewSamplesEveryIteration: true,
    RequiredRatioOfValidSamples: 0.02,
    Interpolator: 'LinearInterpolator',
    NumberOfResolutions: stage.levelsMm.length,
    FixedImagePyramid: 'FixedRecursiveImagePyramid',
    MovingImagePyramid: 'MovingRecursiveImagePyramid',
    FixedImagePyramidSchedule: schedule(fixed, stage.levelsMm),
    MovingImagePyramidSchedule: schedule(moving, stage.levelsMm),
    FinalGridSpacingInPhysicalUnits: stage.latticeMm ?? 0,
    HowToCombineTransforms: 'Compose',
    // The pipeline always resamples the moving image, though only the transform is used here.
    Resampler: 'DefaultResampler',
    ResampleInterpolator: 'FinalNearestNeighborInterpolator',
  }
  return Object.fromEntries(
    Object.entries(parameters).map(([name, value]) => [name, [value].flat().map(String)]),
  )
}

function stepOf(kind: Stage['kind'], map: ParameterMap): Transform[number] {
  const triple = (name: string): Vec3 => vec3((axis) => Number(map[name][axis]))
  const values = map.TransformParameters.map(Number)
  if (kind === 'bspline') {
    const count = values.length / 3
    return {
      kind,
      lattice: {
        size: triple('GridSize'),
        spacingMm: triple('GridSpacing'),
        originMm: triple('GridOrigin'),
        // Elastix lists a direction matrix column by column.
        direction: mat3((row, column) => Number(map.GridDirection[3 * column + row])),
      },
      displacementsMm: [0, 1, 2].map((axis) => values.slice(axis * count, (axis + 1) * count)),
    }
  }
  // ITK's Euler transform turns about y, then x, then z.
  const matrix: Mat3 =
    kind === 'rigid'
      ? rotation([values[0], values[1], values[2]], [1, 0, 2])
      : mat3((row, column) => values[3 * row + column])
  const shiftMm = vec3((axis) => values[values.length - 3 + axis])
  return about(kind, matrix, triple('CenterOfRotationPoint'), shiftMm)
}

/** Fits each stage in turn by Mattes mutual information. The result is the same on every run. */
export async function runElastix(
  fixed: Volume<Float32Array>,
  moving: Volume<Float32Array>,
  stages: readonly Stage[],
): Promise<Transform> {
  // The runtime sets the exit code of the process to that of the pipeline.
  const { exitCode } = process
  try {
    const { transformParameterObject } = await elastixNode(
      stages.map((stage) => parameterMap(stage, fixed, moving)),
      { fixed: toItkImage(fixed), moving: toItkImage(moving) },
    )
    const maps = transformParameterObject as ParameterMap[]
    return stages.map(({ kind }, n) => stepOf(kind, maps[n]))
  } catch {
    throw new InputError(notRegistered)
  } finally {
    process.exitCode = exitCode
  }
}
