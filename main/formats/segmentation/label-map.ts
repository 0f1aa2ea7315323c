import { valuesPresent } from '../../engine/image/labels'
import { stretchesOf } from '../../engine/image/stretches'
import type { Voxels } from '../../engine/image/volume'
import { FileError } from '../image/file-error'

export interface Layer {
  readonly voxels: Uint8Array | Uint16Array
  /** The values that occur, ascending. */
  readonly values: readonly number[]
}

export const highestLabel = 65_535

/**
 * The tolerance for a label that was saved with a scale factor. It can be up to one step off, since
 * some programs round and others truncate. A coarse step gets less tolerance, so that real
 * fractions are still refused.
 */
const roundingOf = (valueStep: number): number =>
  1e-3 + (valueStep < 0.1 ? valueStep : Math.min(valueStep / 2, 0.2))

export function emptyLayer(length: number, highest: number): Layer['voxels'] {
  return new (highest > 255 ? Uint16Array : Uint8Array)(length)
}

/** NaN is background, as SPM writes it. */
function labelOf(path: string, value: number, tolerance: number): number {
  if (Number.isNaN(value)) return 0
  const label = Math.round(value)
  if (label < 0 || label > highestLabel || Math.abs(value - label) > tolerance) {
    throw new FileError(
      path,
      `it holds the value ${Number(value.toPrecision(6))}, but labels are whole numbers from 0 to 65,535. If it is a probability map, threshold it; if it is a scan, give its mask.`,
    )
  }
  return label
}

/** Labels from voxels of any type. */
export function toLayer(path: string, stored: Voxels, valueStep = 0): Layer {
  if (stored instanceof Uint8Array) return { voxels: stored, values: valuesPresent(stored) }
  const tolerance = roundingOf(valueStep)
  const occurs = new Uint8Array(highestLabel + 1)
  const values: number[] = []
  let voxels = emptyLayer(stored.length, 0)
  const stretches = stretchesOf(stored)
  for (let n = 0; n < stretches.length; n += 2) {
    for (let index = stretches[n], last = 0, label = 0; index < stretches[n + 1]; index++) {
      if (stored[index] !== last) {
        label = labelOf(path, (last = stored[index]), tolerance)
        if (occurs[label] === 0 && label > 0) values.push(label)
        occurs[label] = 1
        if (label > 255 && voxels instanceof Uint8Array) voxels = Uint16Array.from(voxels)
      }
      voxels[index] = label
    }
  }
  return { voxels, values: values.sort((a, b) => a - b) }
}
