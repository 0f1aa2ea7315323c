import { readBlock } from '../image/block'
import { boxGrid } from '../image/box'
import { hasMissing } from '../image/missing'
import type { Volume } from '../image/volume'
import { type Choice, entryOf } from '../table'
import type { Filter, FilterInput } from './filter'
import { filters } from './table'

export interface Response extends Volume<Float64Array> {
  readonly name: string
}

function resolve({ use, ...params }: Choice): [Filter, Record<string, unknown>] {
  const entry = entryOf(filters, use)
  return [entry, entry.params.parse(params)]
}

/** The names of a filter's responses, which depend on its parameters alone. */
export function responseNames(choice: Choice): string[] {
  const [entry, params] = resolve(choice)
  return entry.names(params)
}

/** A filter's responses over a box, one at a time. A voxel with no value has no response. */
export function* applyFilter(choice: Choice, input: FilterInput): Generator<Response> {
  const [entry, params] = resolve(choice)
  const { image, box } = input
  const names = entry.names(params)
  const grid = boxGrid(image.grid, box)
  const floats = image.voxels instanceof Float32Array || image.voxels instanceof Float64Array
  const values = floats ? readBlock(image, box, 'nearest') : null
  const gapped = values && hasMissing(values) ? values : null
  let n = 0
  for (const voxels of entry.apply(input, params)) {
    gapped?.forEach((value, at) => {
      if (Number.isNaN(value)) voxels[at] = NaN
    })
    yield { name: names[n++], grid, voxels }
  }
}
