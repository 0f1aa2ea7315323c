const pageBytes = 65_536
const compiled = new Map<Uint8Array, WebAssembly.Module>()

/**
 * A new instance of a kernel, with all the memory it will have. Growing a memory instead would slow
 * every typed array in the process.
 */
export function instantiate<Exports>(
  bytes: Uint8Array<ArrayBuffer>,
  byteCount = pageBytes,
): [Exports, ArrayBuffer] {
  const module = compiled.get(bytes) ?? new WebAssembly.Module(bytes)
  compiled.set(bytes, module)
  const memory = new WebAssembly.Memory({ initial: Math.ceil(byteCount / pageBytes) })
  return [new WebAssembly.Instance(module, { env: { memory } }).exports as Exports, memory.buffer]
}

/** The value of an exported address or count. */
export function unsigned(global: WebAssembly.Global): number {
  return Number(global.value) >>> 0
}
