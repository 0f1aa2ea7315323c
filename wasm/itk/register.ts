import { gridArguments, type PipelineGrid, runPipeline } from './pipeline'

export interface RigidFitInput {
  /** Points of the fixed image, each as x, y and z in mm and then its value, from 0 to 1. */
  readonly points: Float32Array
  /** With values from 0 to 1. Both arrays must own their whole buffers. */
  readonly moving: { readonly grid: PipelineGrid; readonly voxels: Float32Array }
  readonly centreMm: readonly number[]
  /** Along each side of the joint histogram. */
  readonly bins: number
  readonly firstStepMm: number
  /** The search ends when its steps are shorter than this. */
  readonly lastStepMm: number
}

/** The transform from the fixed points to the moving image: its matrix by rows, and then its offset. */
export async function runRigidFit(input: RigidFitInput): Promise<Float64Array> {
  const { points, moving, centreMm, bins, firstStepMm, lastStepMm } = input
  const args = [...gridArguments(moving.grid), ...centreMm, bins, firstStepMm, lastStepMm]
  return new Float64Array(await runPipeline('register', args, [moving.voxels, points]))
}
