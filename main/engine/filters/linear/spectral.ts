import { padBox } from '../../image/block'
import type { Boundary } from '../../image/boundary'
import { type Box, crop, wholeBox } from '../../image/box'
import { type Vec3, vec3, voxelCount } from '../../image/volume'
import type { FilterInput } from '../filter'
import { Arena } from './arena'
import { Fourier, quickLength } from './fourier'

export interface Transfer {
  /** The gain at a frequency, each part of which is a fraction of the Nyquist frequency. */
  readonly gain: (x: number, y: number, z: number) => number
  /** Whether the gain is to be multiplied by −i, as an odd filter's is. */
  readonly odd: boolean
}

const paddingVoxels = 32

/**
 * Applies a filter that is defined by its frequency response. Such a filter has no finite reach, so
 * the whole image (or slice) is transformed; `read` writes its values over any box.
 */
export function filterSpectrum(
  { image, box }: FilterInput,
  dimensions: number,
  boundary: Boundary,
  { gain, odd }: Transfer,
  read: (box: Box, target: Float64Array) => void,
): Float64Array {
  const periodic = boundary === 'periodic'
  const whole = wholeBox(image.grid)
  const margin = vec3((axis) =>
    periodic || axis >= dimensions || whole.size[axis] === 1 ? 0 : paddingVoxels,
  )
  const padded = padBox(whole, margin)
  const size = vec3((axis) =>
    axis >= dimensions ? 1 : periodic ? whole.size[axis] : quickLength(padded.size[axis]),
  )
  const count = voxelCount({ size })
  const [arena, space, re, im] = Arena.lease([Fourier.spaceFor(size), count, count])
  const fourier = new Fourier(arena, size, space)
  const [xs, ys, zs] = size.map(frequencies)
  const response = new Float64Array(voxelCount(box))
  const depth = dimensions === 3 ? box.size[2] : 1
  for (let z = 0; z < box.size[2]; z += depth) {
    const start: Vec3 = [
      padded.start[0],
      padded.start[1],
      dimensions === 3 ? padded.start[2] : box.start[2] + z,
    ]
    read({ start, size }, re)
    im.fill(0)
    fourier.forward({ re, im })
    let at = 0
    for (const fz of zs) {
      for (const fy of ys) {
        for (let x = 0; x < xs.length; x++, at++) {
          const scale = gain(xs[x], fy, fz) / count
          re[at] *= scale
          im[at] *= scale
        }
      }
    }
    // On a grid of even length the mean lies just off frequency 0, but must still be removed.
    re[0] = 0
    fourier.inverse({ re, im })
    const part: Box = {
      start: vec3((axis) => (axis < dimensions ? box.start[axis] - start[axis] : 0)),
      size: [box.size[0], box.size[1], depth],
    }
    const { voxels } = crop({ grid: { ...image.grid, size }, voxels: odd ? im : re }, part)
    response.set(voxels, z * box.size[0] * box.size[1])
  }
  arena.release()
  return response
}

/**
 * The frequency of each Fourier coefficient, on a grid that runs evenly from −π to π inclusive. The
 * IBSI consensus values were made on that grid, and the usual one misses some of them.
 */
function frequencies(length: number): Float64Array {
  if (length === 1) return Float64Array.of(0)
  return Float64Array.from(
    { length },
    (_, n) => (2 * ((n + (length >> 1)) % length)) / (length - 1) - 1,
  )
}
