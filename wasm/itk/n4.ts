import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { type BinaryStream, InterfaceTypes, runPipelineNode } from 'itk-wasm'

/** This module is two levels below the package, as source and as a built chunk. */
const pipelinePath = join(fileURLToPath(import.meta.url), '../../../wasm/itk/built/n4')

export interface N4Input {
  /** Each array must own its whole buffer, all of which the runtime copies. */
  readonly image: Float32Array
  readonly mask: Uint8Array
  readonly grid: Readonly<
    Record<'size' | 'spacingMm' | 'originMm' | 'direction', readonly number[]>
  >
  readonly shrinkFactors: readonly number[]
  readonly levels: number
  readonly iterations: number
}

/** The control points of the log bias field. */
export async function runN4(input: N4Input): Promise<number[]> {
  const { image, mask, grid, shrinkFactors, levels, iterations } = input
  // The runtime sets the exit code of the process to that of the pipeline.
  const { exitCode } = process
  const { outputs } = await runPipelineNode(
    pipelinePath,
    [grid.size, grid.spacingMm, grid.originMm, grid.direction, shrinkFactors, levels, iterations]
      .flat()
      .map(String),
    [{ type: InterfaceTypes.BinaryStream }],
    [image, mask].map(({ buffer }) => ({
      type: InterfaceTypes.BinaryStream,
      data: { data: new Uint8Array(buffer) },
    })),
  )
    .catch((thrown: unknown) => {
      // A C++ exception arrives as no Error, with its type and its text for a message.
      if (thrown instanceof Error) throw thrown
      throw new Error(`N4 failed: ${(thrown as { message: string[] }).message.join(': ')}`)
    })
    .finally(() => (process.exitCode = exitCode))
  return [...new Float32Array((outputs[0].data as BinaryStream).data.buffer)]
}
