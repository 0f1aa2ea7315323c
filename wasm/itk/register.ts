import { gridArguments, type PipelineGrid, runPipeline } from './pipeline'

export interface Search {
  /** Along each side of the joint histogram. */
  readonly bins: number
  readonly firstStepMm: number
  /** The search ends when its steps are shorter than this. */
  readonly lastStepMm: number
  readonly maxEvaluations: number
  /** How much mutual information a move of 1 mm must gain. A longer move must gain by its square. */
  readonly stiffness?: number
}

export interface FitInput {
  /** Points of the fixed image, each as x, y and z in mm and then its value, from 0 to 1. */
  readonly points: Float32Array
  /** With values from 0 to 1. Both arrays must own their whole buffers. */
  readonly moving: { readonly grid: PipelineGrid; readonly voxels: Float32Array }
  readonly search: Search
}

async function runFit(
  name: 'register' | 'deform',
  { points, moving, search }: FitInput,
  ownArgs: readonly number[],
): Promise<Float64Array> {
  const { bins, firstStepMm, lastStepMm, maxEvaluations, stiffness = 0 } = search
  const settings = [bins, firstStepMm, lastStepMm, maxEvaluations, stiffness]
  const args = [...gridArguments(moving.grid), ...settings, ...ownArgs]
  return new Float64Array(await runPipeline(name, args, [moving.voxels, points]))
}

/** The transform from the fixed points to the moving image: its matrix by rows, and then its offset. */
export function runLinearFit(
  kind: 'rigid' | 'affine',
  input: FitInput,
  centreMm: readonly number[],
): Promise<Float64Array> {
  return runFit(kind === 'rigid' ? 'register' : 'deform', input, centreMm)
}

/** The displacements of a cubic B-spline's control points: all along x, then along y, then along z. */
export function runSplineFit(input: FitInput, lattice: PipelineGrid): Promise<Float64Array> {
  return runFit('deform', input, gridArguments(lattice))
}
