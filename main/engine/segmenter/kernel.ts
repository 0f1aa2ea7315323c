import { base64 } from '../../../wasm/kernels/built/segmenter'
import { instantiate } from '../kernel'

type Loop = 'sweep' | 'multiply' | 'ramp' | 'ray' | 'layer' | 'gradient' | 'gate' | 'standardise'

export type Kernel = Readonly<
  Record<Loop | 'add' | 'adam', (...args: number[]) => void> & {
    dot: (...args: number[]) => number
  }
>

/** The loops reach up to two vectors past either end of an array. */
const gapBytes = 64

/** The kernel with a memory of its own, from which arrays are taken as from a stack. */
export class Workspace {
  readonly kernel: Kernel
  private readonly buffer: ArrayBuffer
  private used = gapBytes

  constructor(readonly byteCount: number) {
    // The spare page is for the gaps between arrays.
    ;[this.kernel, this.buffer] = instantiate<Kernel>(base64, byteCount + 65_536)
  }

  /** An uninitialised array. */
  floats(length: number): Float32Array {
    const array = new Float32Array(this.buffer, this.used, length)
    this.used += gapBytes * (1 + Math.ceil(array.byteLength / gapBytes))
    return array
  }

  shorts(length: number): Int16Array {
    return new Int16Array(this.buffer, this.floats(Math.ceil(length / 2)).byteOffset, length)
  }

  /** Arrays that are taken during `work` are given back when it ends. */
  scope<Result>(work: () => Result): Result {
    const { used } = this
    try {
      return work()
    } finally {
      this.used = used
    }
  }
}
