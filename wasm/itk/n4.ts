import { gridArguments, type PipelineGrid, runPipeline } from './pipeline'

export interface N4Input {
  /** Each array must own its whole buffer, all of which the runtime copies. */
  readonly image: Float32Array
  readonly mask: Uint8Array
  readonly grid: PipelineGrid
  readonly shrinkFactors: readonly number[]
  readonly levels: number
  readonly iterations: number
}

/** The control points of the log bias field. */
export async function runN4(input: N4Input): Promise<number[]> {
  const { image, mask, grid, shrinkFactors, levels, iterations } = input
  const args = [...gridArguments(grid), ...shrinkFactors, levels, iterations]
  return [...new Float32Array(await runPipeline('n4', args, [image, mask]))]
}
