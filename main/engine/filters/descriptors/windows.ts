import { padBox } from '../../image/block'
import { type Vec3, voxelCount } from '../../image/volume'
import type { FilterInput, ResponseTitle } from '../filter'

/** The offsets of a window's voxels from its first corner, in the box padded by the window's radius. */
export function windowOffsets({ box }: FilterInput, radius: Vec3): Int32Array {
  const [width, height] = padBox(box, radius).size
  const offsets = []
  for (let z = 0; z <= 2 * radius[2]; z++) {
    for (let y = 0; y <= 2 * radius[1]; y++) {
      for (let x = 0; x <= 2 * radius[0]; x++) offsets.push(x + width * (y + height * z))
    }
  }
  return Int32Array.from(offsets)
}

/** Measures each wanted voxel's window, given where its first corner lies in the padded box. */
export function mapWindows(
  { box, wanted }: FilterInput,
  radius: Vec3,
  measure: (corner: number) => number,
): Float64Array {
  const [width, height] = padBox(box, radius).size
  const response = new Float64Array(voxelCount(box))
  for (let z = 0, at = 0; z < box.size[2]; z++) {
    for (let y = 0; y < box.size[1]; y++) {
      const row = width * (y + height * z)
      for (let x = 0; x < box.size[0]; x++, at++)
        if (!wanted || wanted[at] !== 0) response[at] = measure(row + x)
    }
  }
  return response
}

/** A name that shows the window only where it is not the usual one. */
export function windowed(name: string, width: number, usualWidth: number, dimensions = 2): string {
  return `${name}${width === usualWidth ? '' : `-${width}`}${dimensions === 3 ? '-3D' : ''}`
}

/** The titles of the names that `windowed` gives. `pattern` matches a name without its window. */
export function windowedTitles(pattern: string, words: string): ResponseTitle[] {
  return [
    [new RegExp(`^${pattern}(?=(-3D)?$)`), words],
    [new RegExp(`^${pattern}-(?<width>\\d+)(?=(-3D)?$)`), `${words} over $<width> voxels`],
  ]
}
