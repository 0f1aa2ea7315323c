import type { Series, Voxels } from '../../engine/image/volume'
import { truncated } from './file-error'

/** Each type of voxel, under its name in NRRD, with its code in NIfTI. */
export const voxelTypes = {
  uint8: { array: Uint8Array, nifti: 2 },
  int8: { array: Int8Array, nifti: 256 },
  uint16: { array: Uint16Array, nifti: 512 },
  int16: { array: Int16Array, nifti: 4 },
  uint32: { array: Uint32Array, nifti: 768 },
  int32: { array: Int32Array, nifti: 8 },
  uint64: { array: BigUint64Array, nifti: 1280 },
  int64: { array: BigInt64Array, nifti: 1024 },
  float: { array: Float32Array, nifti: 16 },
  double: { array: Float64Array, nifti: 64 },
} as const

export type VoxelType = keyof typeof voxelTypes

export const voxelTypeNames = Object.keys(voxelTypes) as VoxelType[]

export function bytesPerVoxel(type: VoxelType): number {
  return voxelTypes[type].array.BYTES_PER_ELEMENT
}

export function voxelTypeOf(voxels: Voxels): VoxelType {
  return voxelTypeNames.find((type) => voxels instanceof voxelTypes[type].array) ?? 'double'
}

/** Views bytes as voxels, copying only if they are misaligned. Big-endian bytes are swapped in place. */
export function toVoxels(
  path: string,
  bytes: Uint8Array,
  type: VoxelType,
  count: number,
  bigEndian = false,
): Voxels {
  const width = bytesPerVoxel(type)
  if (bytes.length < count * width) throw truncated(path)
  const used = bytes.subarray(0, count * width)
  const { buffer, byteOffset, length } = used.byteOffset % width ? new Uint8Array(used) : used
  if (bigEndian && width > 1) {
    Buffer.from(buffer, byteOffset, length)[`swap${(8 * width) as 16 | 32 | 64}`]()
  }
  const values = new voxelTypes[type].array(buffer as ArrayBuffer, byteOffset, count)
  if (!(values instanceof BigInt64Array || values instanceof BigUint64Array)) return values
  const halves = new Uint32Array(buffer, byteOffset, 2 * count)
  const doubles = new Float64Array(count)
  for (let i = 0; i < count; i++) {
    const high = type === 'int64' ? halves[2 * i + 1] | 0 : halves[2 * i + 1]
    doubles[i] = high * 2 ** 32 + halves[2 * i]
  }
  return doubles
}

export function toBytes({ buffer, byteOffset, byteLength }: Voxels): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength)
}

/** The bytes of every frame, one after the other. */
export function seriesBytes({ frames }: Pick<Series, 'frames'>): Uint8Array {
  if (frames.some((frame) => frame.constructor !== frames[0].constructor)) {
    throw new Error('The frames of a series differ in type')
  }
  return frames.length === 1 ? toBytes(frames[0]) : Buffer.concat(frames.map(toBytes))
}

export function splitFrames(voxels: Voxels, frames: number): Voxels[] {
  const length = voxels.length / frames
  return Array.from({ length: frames }, (_, t) => voxels.subarray(t * length, (t + 1) * length))
}
