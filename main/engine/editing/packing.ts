import { type Box, boundingBox, crop, uncrop } from '../image/box'
import {
  type Grid,
  type Label,
  type Segmentation,
  vec3,
  voxelCount,
  type Voxels,
} from '../image/volume'

// prettier-ignore
const arrayTypes = {
  Uint8Array, Int8Array, Uint16Array, Int16Array, Uint32Array, Int32Array, Float32Array, Float64Array,
}

export type VoxelType = keyof typeof arrayTypes

/** The frames of a scan or the layers of a segmentation, cropped to be sent between processes. */
export interface Packed {
  readonly grid: Grid
  /** All voxels outside this box are zero. */
  readonly box: Box
  readonly type: VoxelType
  readonly bytes: Uint8Array
}

function enclosing(a: Box, b: Box): Box {
  const start = vec3((axis) => Math.min(a.start[axis], b.start[axis]))
  const end = vec3((axis) => Math.max(a.start[axis] + a.size[axis], b.start[axis] + b.size[axis]))
  return { start, size: vec3((axis) => end[axis] - start[axis]) }
}

export function pack(grid: Grid, arrays: readonly Voxels[]): Packed {
  const boxes = arrays.flatMap((voxels) => boundingBox({ grid, voxels }) ?? [])
  const box =
    boxes.length > 0 ? boxes.reduce(enclosing) : { start: vec3(() => 0), size: vec3(() => 1) }
  const widest = arrays.reduce((a, b) => (b.BYTES_PER_ELEMENT > a.BYTES_PER_ELEMENT ? b : a))
  const type = widest[Symbol.toStringTag]
  const partOf = (voxels: Voxels): Voxels => crop({ grid, voxels }, box).voxels
  if (arrays.length === 1) return { grid, box, type, bytes: new Uint8Array(partOf(widest).buffer) }
  const joined = new arrayTypes[type](arrays.length * voxelCount(box))
  arrays.forEach((voxels, n) => joined.set(partOf(voxels), n * voxelCount(box)))
  return { grid, box, type, bytes: new Uint8Array(joined.buffer) }
}

export function unpack({ grid, box, type, bytes }: Packed): Voxels[] {
  // Bytes from a message may be at an unaligned offset in a larger buffer, so they are copied.
  const whole = bytes.byteLength === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes)
  const joined = new arrayTypes[type](whole.buffer as ArrayBuffer)
  const length = voxelCount(box)
  return Array.from({ length: joined.length / length }, (_, n) => {
    const part = joined.subarray(n * length, (n + 1) * length)
    return length === voxelCount(grid) ? part : uncrop(part, box, grid).voxels
  })
}

export function unpackLabels(packed: Packed, labels: readonly Label[]): Segmentation {
  return { grid: packed.grid, layers: unpack(packed) as (Uint8Array | Uint16Array)[], labels }
}
