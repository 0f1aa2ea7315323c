// The part of itk-wasm's memory interface that carries binary streams. ITK's own WebAssemblyInterface
// module does this and much more, but Debian does not package it.
#pragma once

#include <emscripten.h>

#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace memory_io {

inline std::map<unsigned, std::vector<char>> inputs, outputs;
inline std::string description;

/** An input stream as `count` values, valid until the module is dropped. */
template <class Value> Value *input(unsigned index, size_t count) {
  auto &bytes = inputs.at(index);
  if (bytes.size() != count * sizeof(Value)) throw std::runtime_error("An input has the wrong length");
  return reinterpret_cast<Value *>(bytes.data());
}

template <class Value> void output(unsigned index, const Value *values, size_t count) {
  const auto *bytes = reinterpret_cast<const char *>(values);
  outputs[index].assign(bytes, bytes + count * sizeof(Value));
}

} // namespace memory_io

extern "C" {

EMSCRIPTEN_KEEPALIVE char *itk_wasm_input_array_alloc(unsigned, unsigned index, unsigned, size_t size) {
  memory_io::inputs[index].resize(size);
  return memory_io::inputs[index].data();
}

// The runtime also writes a JSON description of each stream, which says nothing more.
EMSCRIPTEN_KEEPALIVE char *itk_wasm_input_json_alloc(unsigned, unsigned, size_t size) {
  memory_io::description.resize(size);
  return memory_io::description.data();
}

EMSCRIPTEN_KEEPALIVE char *itk_wasm_output_array_address(unsigned, unsigned index, unsigned) {
  return memory_io::outputs[index].data();
}

EMSCRIPTEN_KEEPALIVE size_t itk_wasm_output_array_size(unsigned, unsigned index, unsigned) {
  return memory_io::outputs[index].size();
}
}
