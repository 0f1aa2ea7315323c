import { base64 } from '../../../../wasm/kernels/built/filtering'
import type { Voxels } from '../../image/volume'
import { InputError } from '../../input-error'
import { instantiate, withRoomToGrow } from '../../kernel'

/** What wasm/kernels/filtering.ts exports. */
type LoopName =
  | 'addProduct'
  | 'convolveRow'
  | 'convolveRows'
  | 'copyRows'
  | 'countBelow'
  | 'fourier'
  | 'listPairs'
  | 'moveRows'
  | 'prepareHaralick'
  | 'project'
  | 'recurse'
  | 'slideHaralick'
  | 'widenFloat32'
  | 'widenInt16'
  | 'widenUint16'
  | 'writeShares'

type Loops = Readonly<Record<LoopName, (...args: number[]) => void>>

/** The usual types of a scan. */
const wideners = new Map<unknown, LoopName>([
  [Int16Array, 'widenInt16'],
  [Uint16Array, 'widenUint16'],
  [Float32Array, 'widenFloat32'],
])

const pageValues = 8192
const minValues = 2 ** 22
const maxValues = 2 ** 28 - pageValues
const maxKept = 4
const maxKeptValues = 5 * minValues
/** The loops read and write whole vectors, up to this far past the end of an array. */
const spillValues = 16

/**
 * Arrays that the SIMD loops can reach. Its memory never grows, because on Node 20 one
 * `memory.grow` slows all typed-array code in the process by a third.
 */
export class Arena {
  /**
   * Released arenas, smallest first, and of one size the latest first, since its pages are already in
   * use. A filter may hold one while it leases another.
   */
  private static spares: Arena[] = []
  readonly loops: Loops
  private readonly values: Float64Array
  private used = 0

  private constructor(capacity: number) {
    const [loops, buffer] = instantiate<Loops>(base64, 8 * capacity)
    this.loops = loops
    this.values = new Float64Array(buffer)
  }

  /** Returns an arena and uninitialised arrays of these lengths. Release the arena after use. */
  static lease(lengths: readonly number[]): [Arena, ...Float64Array[]] {
    const capacity = lengths.reduce((sum, length) => sum + length + 2 * spillValues, spillValues)
    if (capacity > maxValues) {
      throw new InputError(
        `A filter would need ${(capacity / 2 ** 27).toFixed(1)} GB for this image, and the limit is 2 GB. ` +
          'Resample to larger voxels, crop the image, or use a smaller scale.',
      )
    }
    const spare = Arena.spares.findIndex(({ values }) => values.length >= capacity)
    const arena =
      spare >= 0
        ? Arena.spares.splice(spare, 1)[0]
        : new Arena(Math.min(Math.max(withRoomToGrow(capacity), minValues), maxValues))
    arena.used = spillValues
    return [arena, ...lengths.map((length) => arena.take(length))]
  }

  /**
   * Keeps the arena for reuse, because allocating memory takes longer than most filters. The
   * largest arenas are kept, up to a total size.
   */
  release(): void {
    let room = maxKeptValues
    Arena.spares = [this, ...Arena.spares]
      .sort((a, b) => b.values.length - a.values.length)
      .filter(({ values: { length } }) => length <= room && (room -= length) >= 0)
      .slice(0, maxKept)
      .sort((a, b) => a.values.length - b.values.length)
  }

  /**
   * Like `target.set(voxels)` for an arena array, but three times faster. It may overwrite up to 3
   * values past the end.
   */
  copyIn(target: Float64Array, voxels: Voxels): void {
    const widener = wideners.get(voxels.constructor)
    if (!widener) {
      target.set(voxels)
      return
    }
    const { buffer, byteOffset, byteLength, length } = voxels
    const from = target.byteOffset + 8 * length - byteLength
    new Uint8Array(target.buffer, from).set(new Uint8Array(buffer, byteOffset, byteLength))
    this.loops[widener](from, target.byteOffset, length)
  }

  /** Copies whole values from one address to another. */
  copy(from: number, to: number, bytes: number): void {
    this.values.copyWithin(to / 8, from / 8, (from + bytes) / 8)
  }

  private take(length: number): Float64Array {
    const start = this.used
    this.used += length + spillValues + (length & 1)
    return this.values.subarray(start, start + length)
  }
}

/** The same memory as 32-bit words. */
export function asWords({ buffer, byteOffset, length }: Float64Array): Uint32Array {
  return new Uint32Array(buffer, byteOffset, 2 * length)
}
