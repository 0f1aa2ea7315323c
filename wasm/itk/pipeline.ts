import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { type BinaryStream, InterfaceTypes, runPipelineNode } from 'itk-wasm'

/** This module is two levels below the package, as source and as a built chunk. */
const builtPath = join(fileURLToPath(import.meta.url), '../../../wasm/itk/built')

/** An exception that ITK threw. */
export class ItkError extends Error {}

export type PipelineGrid = Readonly<
  Record<'size' | 'spacingMm' | 'originMm' | 'direction', readonly number[]>
>

export function gridArguments({ size, spacingMm, originMm, direction }: PipelineGrid): number[] {
  return [size, spacingMm, originMm, direction].flat()
}

/**
 * Runs one of our pipelines in itk-wasm's runtime, and gives the bytes of its output. Each input must
 * own its whole buffer, all of which the runtime copies.
 */
export async function runPipeline(
  name: 'n4' | 'register' | 'deform',
  args: readonly (number | string)[],
  inputs: readonly ArrayBufferView[],
): Promise<ArrayBufferLike> {
  // The runtime sets the exit code of the process to that of the pipeline.
  const { exitCode } = process
  const { outputs } = await runPipelineNode(
    join(builtPath, name),
    args.map(String),
    [{ type: InterfaceTypes.BinaryStream }],
    inputs.map(({ buffer }) => ({
      type: InterfaceTypes.BinaryStream,
      data: { data: new Uint8Array(buffer) },
    })),
  )
    .catch((thrown: unknown) => {
      // A C++ exception arrives as no Error, with its type and its text for a message.
      if (thrown instanceof Error) throw thrown
      throw new ItkError(
        `ITK's ${name} failed: ${(thrown as { message: string[] }).message.join(': ')}`,
      )
    })
    .finally(() => (process.exitCode = exitCode))
  return (outputs[0].data as BinaryStream).data.buffer
}
