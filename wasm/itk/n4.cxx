// N4 bias field estimation (Tustison et al., IEEE TMI 29(6), 2010).
//
// Arguments: size (3), spacing (3), origin (3), direction (9), shrink factors (3), levels, iterations.
// Inputs:    0 the image (float32), 1 the mask (uint8). Each has only the voxels that ITK's shrinking keeps.
// Output:    0 the cubic B-spline control points of the log field (float32, x fastest).
//
// Without the last two arguments, the output is the index of the first voxel that is kept (3 int32).
#include "fixed-options.h"
#include "input-image.h"
#include "itkN4BiasFieldCorrectionImageFilter.h"
#include "itkShrinkImageFilter.h"

namespace {

using Image = itk::Image<float, 3>;
using Mask = itk::Image<unsigned char, 3>;
using N4 = itk::N4BiasFieldCorrectionImageFilter<Image, Mask, Image>;

/** The grid that ITK shrinks an image to. */
Image::Pointer shrunkGrid(const Image &whole, char **factorWords) {
  itk::FixedArray<unsigned, 3> factors;
  for (int axis = 0; axis < 3; axis++) factors[axis] = std::stoul(factorWords[axis]);
  auto shrink = itk::ShrinkImageFilter<Image, Image>::New();
  shrink->SetInput(&whole);
  shrink->SetShrinkFactors(factors);
  shrink->UpdateOutputInformation();
  return shrink->GetOutput();
}

} // namespace

int main(int count, char **words) {
  itk::MultiThreaderBase::SetGlobalDefaultThreader(itk::MultiThreaderBase::ThreaderEnum::Platform);
  itk::MultiThreaderBase::SetGlobalDefaultNumberOfThreads(1);
  if (count != 22 && count != 24) throw std::runtime_error("Expected 21 or 23 arguments");
  const auto whole = emptyImage<Image>(words + 1);
  const auto shrunk = shrunkGrid(*whole, words + 1 + gridArgumentCount);
  if (count == 22) {
    // This often lies halfway between two voxels, where ITK's own rounding error decides.
    const auto index = whole->TransformPhysicalPointToIndex(shrunk->GetOrigin());
    const int32_t first[] = {int32_t(index[0]), int32_t(index[1]), int32_t(index[2])};
    memory_io::output(0, first, 3);
    return 0;
  }

  const unsigned levels = std::stoul(words[22]);
  N4::VariableSizeArrayType iterations(levels);
  iterations.Fill(std::stoul(words[23]));
  auto n4 = N4::New();
  n4->SetInput(inputImage<Image>(0, *shrunk));
  n4->SetMaskImage(inputImage<Mask>(1, *shrunk));
  n4->SetNumberOfFittingLevels(levels);
  n4->SetMaximumNumberOfIterations(iterations);
  n4->Update();

  const auto *lattice = n4->GetLogBiasFieldControlPointLattice();
  memory_io::output(0, lattice->GetBufferPointer(), lattice->GetPixelContainer()->Size());
  return 0;
}
