import type * as z from 'zod'
import type { Box } from '../image/box'
import type { Volume } from '../image/volume'
import type { Entry } from '../table'

export interface FilterInput {
  /** The whole image: a filter reads the margin it needs, and knows where the true edges are. */
  readonly image: Volume
  /** Where responses are wanted. */
  readonly box: Box
  /** Over the box, non-zero at the voxels that will be read. The others may hold anything. */
  readonly wanted?: Uint8Array
}

export interface Filter<Params extends z.ZodObject = z.ZodObject> extends Entry<Params> {
  names(params: z.output<Params>): string[]
  /** One new array over the box for each name, in their order, each computed when it is asked for. */
  apply(input: FilterInput, params: z.output<Params>): Iterable<Float64Array>
}

export function filter<Params extends z.ZodObject>(entry: Filter<Params>): Filter<Params> {
  return entry
}
