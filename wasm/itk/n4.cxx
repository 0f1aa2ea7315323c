// N4 bias field estimation (Tustison et al., IEEE TMI 29(6), 2010).
//
// Arguments: size (3), spacing (3), origin (3), direction (9), shrink factors (3), levels, iterations.
// Inputs:    0 the image (float32), 1 the mask (uint8).
// Output:    0 the cubic B-spline control points of the log field (float32, x fastest).
#include "fixed-options.h"
#include "input-image.h"
#include "itkN4BiasFieldCorrectionImageFilter.h"
#include "itkShrinkImageFilter.h"

namespace {

using Image = itk::Image<float, 3>;
using Mask = itk::Image<unsigned char, 3>;
using N4 = itk::N4BiasFieldCorrectionImageFilter<Image, Mask, Image>;

template <class Volume> typename Volume::Pointer shrunkInput(unsigned index, char **words) {
  itk::FixedArray<unsigned, 3> factors;
  for (int axis = 0; axis < 3; axis++) factors[axis] = std::stoul(words[gridArgumentCount + axis]);
  auto shrink = itk::ShrinkImageFilter<Volume, Volume>::New();
  shrink->SetInput(inputImage<Volume>(index, words));
  shrink->SetShrinkFactors(factors);
  shrink->Update();
  return shrink->GetOutput();
}

} // namespace

int main(int count, char **words) {
  itk::MultiThreaderBase::SetGlobalDefaultThreader(itk::MultiThreaderBase::ThreaderEnum::Platform);
  itk::MultiThreaderBase::SetGlobalDefaultNumberOfThreads(1);
  if (count != 24) throw std::runtime_error("Expected 23 arguments");
  const unsigned levels = std::stoul(words[22]);

  N4::VariableSizeArrayType iterations(levels);
  iterations.Fill(std::stoul(words[23]));
  auto n4 = N4::New();
  n4->SetInput(shrunkInput<Image>(0, words + 1));
  n4->SetMaskImage(shrunkInput<Mask>(1, words + 1));
  n4->SetNumberOfFittingLevels(levels);
  n4->SetMaximumNumberOfIterations(iterations);
  n4->Update();

  const auto *lattice = n4->GetLogBiasFieldControlPointLattice();
  memory_io::output(0, lattice->GetBufferPointer(), lattice->GetPixelContainer()->Size());
  return 0;
}
