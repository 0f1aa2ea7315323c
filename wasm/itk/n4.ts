import { gridArguments, type PipelineGrid, runPipeline } from './pipeline'

export interface N4Input {
  readonly image: ArrayLike<number>
  readonly mask: Uint8Array
  readonly grid: PipelineGrid
  readonly shrinkFactors: readonly number[]
  readonly levels: number
  readonly iterations: number
}

/** The offsets of the voxels that ITK keeps when it shrinks an image, as SimpleITK's N4 example does. */
async function keptVoxels({ grid, shrinkFactors }: N4Input): Promise<Int32Array> {
  const first = shrinkFactors.every((factor) => factor === 1)
    ? [0, 0, 0]
    : new Int32Array(await runPipeline('n4', [...gridArguments(grid), ...shrinkFactors], []))
  const [xs, ys, zs] = shrinkFactors.map((factor, axis) =>
    Array.from(
      { length: Math.floor(grid.size[axis] / factor) },
      (_, n) => first[axis] + n * factor,
    ),
  )
  const [width, height] = grid.size
  const offsets = new Int32Array(xs.length * ys.length * zs.length)
  let count = 0
  for (const z of zs) {
    for (const y of ys) for (const x of xs) offsets[count++] = x + width * (y + height * z)
  }
  return offsets
}

/** The control points of the log bias field. ITK gets only the voxels that it fits, to save memory. */
export async function runN4(input: N4Input): Promise<number[]> {
  const { grid, shrinkFactors, levels, iterations } = input
  const kept = await keptVoxels(input)
  const [image, mask] = [new Float32Array(kept.length), new Uint8Array(kept.length)]
  for (let n = 0; n < kept.length; n++) {
    image[n] = input.image[kept[n]]
    mask[n] = input.mask[kept[n]]
  }
  const args = [...gridArguments(grid), ...shrinkFactors, levels, iterations]
  return [...new Float32Array(await runPipeline('n4', args, [image, mask]))]
}
