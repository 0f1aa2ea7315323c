// ITK's B-spline filters take their order and their periodic axes at run time, and test both for
// every weight of every voxel. N4 only ever uses cubic splines with no periodic axis. The types here
// say so at compile time, and CMakeLists.txt declares them in place of ITK's general ones, so that the
// compiler can unroll and vectorise ITK's loops. All the arithmetic is still ITK's, in ITK's order,
// so the field is the same to the last bit.
#pragma once

#include "itkBSplineKernelFunction.h"
#include "itkFixedArray.h"
#include "itkIndex.h"

namespace fixed_options {

/** An option that reads as `Value` on every axis. */
template <unsigned Value> struct PerAxis : itk::FixedArray<unsigned, 3> {
  using FixedArray::operator=;
  constexpr unsigned operator[](unsigned) const { return Value; }
};

/** ITK's cubic kernel, declared pure: a voxel's 192 calls have only 12 different arguments. */
[[gnu::const, gnu::noinline]] inline double cubicKernel(double offset) noexcept {
  return itk::BSplineKernelFunction<3>::FastEvaluate(offset);
}

/** The 4 x 4 x 4 weights of one voxel, in ITK's order, with a length that the compiler can unroll. */
class Weights {
public:
  template <class... Unused> explicit Weights(const Unused &...) {}
  void GoToBegin() { at = 0; }
  bool IsAtEnd() const { return at == 64; }
  void operator++() { at++; }
  itk::Index<3> GetIndex() const { return {{at % 4, at / 4 % 4, at / 16}}; }
  float Get() const { return values[at]; }
  void Set(float value) { values[at] = value; }

private:
  int at = 0;
  float values[64];
};

/**
 * A lattice of one float per control point, whose strides are read once. The compiler is told what
 * it does not overlap, and can then update four control points with each SIMD instruction.
 */
template <class Image> class Lattice {
public:
  using Pixel = typename Image::PixelType;
  static_assert(sizeof(Pixel) == sizeof(float));

  template <class... Other>
  [[gnu::always_inline]] Lattice(Image &image, Other *...others)
      : values(reinterpret_cast<float *>(image.GetBufferPointer())), image(image),
        row(image.GetOffsetTable()[1]), slice(image.GetOffsetTable()[2]) {
    (__builtin_assume_separate_storage(values, others), ...);
  }

  Lattice *operator->() { return this; }
  const auto &GetLargestPossibleRegion() const { return image.GetLargestPossibleRegion(); }
  Pixel GetPixel(const itk::Index<3> &index) const { return Pixel(at(index)); }
  void SetPixel(const itk::Index<3> &index, Pixel pixel) { at(index) = __builtin_bit_cast(float, pixel); }

  float *const values;

private:
  float &at(const itk::Index<3> &index) const { return (values + index[1] * row + index[2] * slice)[index[0]]; }

  const Image &image;
  const itk::OffsetValueType row, slice;
};

} // namespace fixed_options
