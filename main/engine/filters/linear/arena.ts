import { bytes } from '../../../../wasm/kernels/built/filtering'
import { InputError } from '../../input-error'
import { instantiate } from '../../kernel'

type Loops = Readonly<
  Record<'convolve' | 'project' | 'recurse' | 'fourier', (...args: number[]) => void>
>

const pageValues = 8192
const mostValues = 2 ** 28 - pageValues
const mostKeptValues = 2 ** 24
/** The loops read and write whole vectors, up to this far past the end of an array. */
const spillValues = 16

/**
 * Arrays that the SIMD loops can reach. Its memory never grows, because on Node 20 one
 * `memory.grow` slows all typed-array code in the process by a third.
 */
export class Arena {
  private static spare: Arena | undefined
  readonly loops: Loops
  private readonly values: Float64Array
  private used = 0

  private constructor(capacity: number) {
    const [loops, buffer] = instantiate<Loops>(bytes, 8 * capacity)
    this.loops = loops
    this.values = new Float64Array(buffer)
  }

  /** An arena with arrays of these lengths, holding anything. Release it when done with them. */
  static lease(lengths: readonly number[]): [Arena, ...Float64Array[]] {
    const capacity = lengths.reduce((sum, length) => sum + length + 2 * spillValues, spillValues)
    if (capacity > mostValues) {
      throw new InputError(
        `A filter would need ${(capacity / 2 ** 27).toFixed(1)} GB for this image, and the limit is 2 GB. ` +
          'Resample to larger voxels, crop the image, or use a smaller scale.',
      )
    }
    let arena = Arena.spare
    if (arena && arena.values.length >= capacity) Arena.spare = undefined
    else arena = new Arena(Math.max(capacity, mostKeptValues / 4))
    arena.used = spillValues
    return [arena, ...lengths.map((length) => arena.take(length))]
  }

  /** The largest arena of modest size is kept, since fresh pages cost more than most filters. */
  release(): void {
    const { length } = this.values
    if (length <= mostKeptValues && length > (Arena.spare?.values.length ?? 0)) Arena.spare = this
  }

  private take(length: number): Float64Array {
    const start = this.used
    this.used += length + spillValues + (length & 1)
    return this.values.subarray(start, start + length)
  }
}
