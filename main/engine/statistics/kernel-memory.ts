import { instantiate } from '../kernel'

/** A kernel, and zeroed arrays that it can reach, one after another from address 0. */
export interface KernelMemory<Kernel> {
  readonly kernel: Kernel
  readonly floats: (length: number) => Float64Array
  readonly integers: (length: number) => Int32Array
}

const VECTOR_BYTES = 16
/** For the gaps that start each array on a whole vector. */
const SPARE_BYTES = 1024

/** The kernel has one memory, which each call takes over from the call before. */
export function memoryOf<Kernel>(
  code: Uint8Array<ArrayBuffer>,
): (byteCount: number) => KernelMemory<Kernel> {
  let latest: [Kernel, ArrayBuffer] | undefined
  return (byteCount) => {
    if (!latest || latest[1].byteLength < byteCount + SPARE_BYTES) {
      latest = instantiate<Kernel>(code, 1.05 * byteCount + SPARE_BYTES)
    }
    const [kernel, buffer] = latest
    let next = 0
    function take<Taken extends Float64Array | Int32Array>(array: Taken): Taken {
      next += VECTOR_BYTES * Math.ceil(array.byteLength / VECTOR_BYTES)
      array.fill(0)
      return array
    }
    return {
      kernel,
      floats: (length) => take(new Float64Array(buffer, next, length)),
      integers: (length) => take(new Int32Array(buffer, next, length)),
    }
  }
}
