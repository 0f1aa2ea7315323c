/* global Module */
// The itk-wasm runtime makes a new instance for every call. Keeping the compiled module spares V8
// from optimising it again each time, which would take a third of the time of an N4 fit.
Module.instantiateWasm = (imports, receive) => {
  import.meta.compiled ??= new WebAssembly.Module(Module.wasmBinary)
  receive(new WebAssembly.Instance(import.meta.compiled, imports))
}
