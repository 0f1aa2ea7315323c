#pragma once

#include "itkImage.h"
#include "memory-io.h"

/** The arguments that place an image: its size (3), spacing (3), origin (3) and direction (9). */
constexpr int gridArgumentCount = 18;

/** An image with no voxels, on the grid that `words` begin with. */
template <class Image> typename Image::Pointer emptyImage(char **words) {
  typename Image::SizeType size;
  typename Image::SpacingType spacing;
  typename Image::PointType origin;
  typename Image::DirectionType direction;
  for (int axis = 0; axis < 3; axis++) {
    size[axis] = std::stoul(words[axis]);
    spacing[axis] = std::stod(words[3 + axis]);
    origin[axis] = std::stod(words[6 + axis]);
    for (int column = 0; column < 3; column++) direction(axis, column) = std::stod(words[9 + 3 * axis + column]);
  }
  auto image = Image::New();
  image->SetRegions(size);
  image->SetSpacing(spacing);
  image->SetOrigin(origin);
  image->SetDirection(direction);
  return image;
}

/** An input stream as an image on the grid of another. Its voxels are not copied. */
template <class Image> typename Image::Pointer inputImage(unsigned index, const itk::ImageBase<3> &grid) {
  auto image = Image::New();
  image->CopyInformation(&grid);
  image->SetRegions(grid.GetLargestPossibleRegion());
  const auto count = grid.GetLargestPossibleRegion().GetNumberOfPixels();
  image->GetPixelContainer()->SetImportPointer(memory_io::input<typename Image::PixelType>(index, count), count);
  return image;
}
