const pageBytes = 65_536
const compiled = new Map<string, WebAssembly.Module>()

function compile(base64: string): WebAssembly.Module {
  return new WebAssembly.Module(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)))
}

/**
 * A new instance of a kernel, with all the memory it will have. Growing a memory instead would slow
 * every typed array in the process.
 */
export function instantiate<Exports>(
  base64: string,
  byteCount = pageBytes,
): [Exports, ArrayBuffer] {
  const module = compiled.get(base64) ?? compile(base64)
  compiled.set(base64, module)
  const memory = new WebAssembly.Memory({ initial: Math.ceil(byteCount / pageBytes) })
  return [new WebAssembly.Instance(module, { env: { memory } }).exports as Exports, memory.buffer]
}

/**
 * How many items to make room for when this many are needed. Memory that is never touched costs nothing,
 * but a new instance must touch its pages afresh, so the next regions should fit too.
 */
export function withRoomToGrow(needed: number): number {
  return Math.ceil(needed + Math.max(needed / 4, Math.min(4 * needed, 2 ** 20)))
}

/** The value of an exported address or count. */
export function unsigned(global: WebAssembly.Global): number {
  return Number(global.value) >>> 0
}

/** A kernel, and zeroed arrays that it can reach, one after another from address 0. */
export interface KernelMemory<Kernel> {
  readonly kernel: Kernel
  readonly floats: (length: number) => Float64Array
  readonly integers: (length: number) => Int32Array
}

const vectorBytes = 16
/** For the gaps that start each array on a whole vector. */
const spareBytes = 1024

/** The kernel has one memory, which each call takes over from the call before. */
export function memoryOf<Kernel>(base64: string): (byteCount: number) => KernelMemory<Kernel> {
  let latest: [Kernel, ArrayBuffer] | undefined
  return (byteCount) => {
    if (!latest || latest[1].byteLength < byteCount + spareBytes) {
      latest = instantiate<Kernel>(base64, 1.05 * byteCount + spareBytes)
    }
    const [kernel, buffer] = latest
    let next = 0
    function take<Taken extends Float64Array | Int32Array>(array: Taken): Taken {
      next += vectorBytes * Math.ceil(array.byteLength / vectorBytes)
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
