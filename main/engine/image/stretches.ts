import { base64 } from '../../../wasm/kernels/built/stretches'
import { instantiate } from '../kernel'
import type { Voxels } from './volume'

/** What wasm/kernels/stretches.ts exports. */
interface Kernel {
  findEdges(blockCount: number, isInside: boolean, edges: number): number
}

const blockBytes = 32
/** A volume is copied to the kernel in pieces that stay in the fastest cache. */
const pieceBytes = 1 << 14

let loaded: { kernel: Kernel; piece: Uint8Array; edges: Int32Array } | undefined

function load(): NonNullable<typeof loaded> {
  const [kernel, buffer] = instantiate<Kernel>(base64)
  const edges = new Int32Array(buffer, pieceBytes, pieceBytes / blockBytes)
  return { kernel, piece: new Uint8Array(buffer, 0, pieceBytes), edges }
}

/**
 * Index ranges (start, end, start, end, …) that cover all non-zero voxels, and may include some
 * zeros. No two ranges touch. A label map is mostly zero, so it is scanned 32 bytes at a time.
 */
export function stretchesOf(voxels: Voxels): number[] {
  const { kernel, piece, edges } = (loaded ??= load())
  const bytes = new Uint8Array(voxels.buffer, voxels.byteOffset, voxels.byteLength)
  const width = voxels.BYTES_PER_ELEMENT
  const stretches: number[] = []
  for (let first = 0; first < bytes.length; first += pieceBytes) {
    const part = bytes.subarray(first, first + pieceBytes)
    piece.set(part)
    if (part.length < pieceBytes) piece.fill(0, part.length, part.length + blockBytes)
    const blockCount = Math.ceil(part.length / blockBytes)
    const count = kernel.findEdges(blockCount, stretches.length % 2 === 1, edges.byteOffset)
    for (let n = 0; n < count; n++) stretches.push((first + blockBytes * edges[n]) / width)
  }
  if (stretches.length % 2 === 1) stretches.push(voxels.length)
  return stretches
}

export function forEachStretch(voxels: Voxels, visit: (start: number, end: number) => void): void {
  const stretches = stretchesOf(voxels)
  for (let n = 0; n < stretches.length; n += 2) visit(stretches[n], stretches[n + 1])
}
