// N4 bias field estimation (Tustison et al., IEEE TMI 29(6), 2010).
//
// Arguments: size (3), spacing (3), origin (3), direction (9), shrink factors (3), levels, iterations.
// Inputs:    0 the image (float32), 1 the mask (uint8).
// Output:    0 the cubic B-spline control points of the log field (float32, x fastest).
#include "fixed-options.h"
#include "itkN4BiasFieldCorrectionImageFilter.h"
#include "itkShrinkImageFilter.h"
#include "memory-io.h"

namespace {

using Image = itk::Image<float, 3>;
using Mask = itk::Image<unsigned char, 3>;
using N4 = itk::N4BiasFieldCorrectionImageFilter<Image, Mask, Image>;

struct Arguments {
  itk::Size<3> size;
  Image::SpacingType spacing;
  Image::PointType origin;
  Image::DirectionType direction;
  itk::FixedArray<unsigned, 3> shrink;
  unsigned levels, iterations;
};

Arguments parse(int count, char **words) {
  if (count != 24) throw std::runtime_error("Expected 23 arguments");
  Arguments arguments;
  for (int axis = 0; axis < 3; axis++) {
    arguments.size[axis] = std::stoul(words[1 + axis]);
    arguments.spacing[axis] = std::stod(words[4 + axis]);
    arguments.origin[axis] = std::stod(words[7 + axis]);
    for (int column = 0; column < 3; column++) arguments.direction(axis, column) = std::stod(words[10 + 3 * axis + column]);
    arguments.shrink[axis] = std::stoul(words[19 + axis]);
  }
  arguments.levels = std::stoul(words[22]);
  arguments.iterations = std::stoul(words[23]);
  return arguments;
}

template <class Volume> typename Volume::Pointer shrunkInput(unsigned index, const Arguments &arguments) {
  const auto count = arguments.size.CalculateProductOfElements();
  auto volume = Volume::New();
  volume->SetRegions(arguments.size);
  volume->SetSpacing(arguments.spacing);
  volume->SetOrigin(arguments.origin);
  volume->SetDirection(arguments.direction);
  volume->GetPixelContainer()->SetImportPointer(memory_io::input<typename Volume::PixelType>(index, count), count);

  auto shrink = itk::ShrinkImageFilter<Volume, Volume>::New();
  shrink->SetInput(volume);
  shrink->SetShrinkFactors(arguments.shrink);
  shrink->Update();
  return shrink->GetOutput();
}

} // namespace

int main(int count, char **words) {
  itk::MultiThreaderBase::SetGlobalDefaultThreader(itk::MultiThreaderBase::ThreaderEnum::Platform);
  itk::MultiThreaderBase::SetGlobalDefaultNumberOfThreads(1);
  const auto arguments = parse(count, words);

  N4::VariableSizeArrayType iterations(arguments.levels);
  iterations.Fill(arguments.iterations);
  auto n4 = N4::New();
  n4->SetInput(shrunkInput<Image>(0, arguments));
  n4->SetMaskImage(shrunkInput<Mask>(1, arguments));
  n4->SetNumberOfFittingLevels(arguments.levels);
  n4->SetMaximumNumberOfIterations(iterations);
  n4->Update();

  const auto *lattice = n4->GetLogBiasFieldControlPointLattice();
  memory_io::output(0, lattice->GetBufferPointer(), lattice->GetPixelContainer()->Size());
  return 0;
}
