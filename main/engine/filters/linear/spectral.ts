import { padBox } from '../../image/block'
import type { Boundary } from '../../image/boundary'
import { type Box, wholeBox } from '../../image/box'
import { vec3, voxelCount } from '../../image/volume'
import type { FilterInput } from '../filter'
import { quickLength } from './fourier'
import { Gains, type Transfer } from './gains'
import { HalfSpectrum, type Reader } from './half-spectrum'

const paddingVoxels = 32

/**
 * Applies filters that are defined by their frequency responses. Such a filter has no finite reach,
 * so the whole image (or slice) is transformed; `read` gives its values over any box.
 */
export function* filterSpectrum(
  { image, box, reuse }: FilterInput,
  dimensions: number,
  boundary: Boundary,
  transfers: readonly Transfer[],
  read: Reader,
): Generator<Float64Array> {
  const periodic = boundary === 'periodic'
  const whole = wholeBox(image.grid)
  const margin = vec3((axis) =>
    periodic || axis >= dimensions || whole.size[axis] === 1 ? 0 : paddingVoxels,
  )
  const { start, size: least } = padBox(whole, margin)
  const size = vec3((axis) =>
    axis >= dimensions ? 1 : periodic ? least[axis] : quickLength(least[axis]),
  )
  const part: Box = {
    start: vec3((axis) => (axis < dimensions ? box.start[axis] - start[axis] : 0)),
    size: vec3((axis) => (axis < dimensions ? box.size[axis] : 1)),
  }
  const spectrum = new HalfSpectrum(size, part)
  try {
    if (dimensions === 3) spectrum.transform(start, read)
    for (const transfer of transfers) {
      const gains = new Gains(size, transfer)
      const response = reuse ?? new Float64Array(voxelCount(box))
      for (let z = 0; z < box.size[2]; z += part.size[2]) {
        if (dimensions === 2) spectrum.transform([start[0], start[1], box.start[2] + z], read)
        spectrum.filter(gains, response.subarray(z * box.size[0] * box.size[1]))
      }
      yield response
    }
  } finally {
    spectrum.release()
  }
}
