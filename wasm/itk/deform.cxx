// One level of an affine or a cubic B-spline registration. See mutual-information.h. The rigid pipeline is
// built apart from this, because its calls can be inlined while it has only one kind of transform.
//
// Affine:   the own arguments are the centre (3), and the output is as in register.cxx.
// B-spline: the own arguments place the lattice of control points as they do an image (18). The output is
//           the displacements of all control points along x, then along y, then along z (float64).
#include "itkAffineTransform.h"
#include "itkBSplineTransform.h"
#include "mutual-information.h"

namespace {

void fitAffine(char **words) {
  vnl_vector<double> units(12, 1.0);
  for (int n = 0; n < 9; n++) units[n] = 1 / radiusMm;
  fitLinear(*itk::AffineTransform<double, 3>::New(), units, words);
}

void fitSpline(char **words) {
  using Spline = itk::BSplineTransform<double, 3, 3>;
  const auto spline = Spline::New();
  // ITK lists a lattice's origin before its spacing.
  Spline::FixedParametersType lattice(gridArgumentCount);
  for (int n = 0; n < gridArgumentCount; n++) lattice[n] = std::stod(words[sharedArgumentCount + n]);
  for (int axis = 0; axis < 3; axis++) std::swap(lattice[3 + axis], lattice[6 + axis]);
  spline->SetFixedParameters(lattice);
  spline->SetIdentity();
  fit(*spline, vnl_vector<double>(spline->GetNumberOfParameters(), 1.0), words);
  memory_io::output(0, spline->GetParameters().data_block(), spline->GetNumberOfParameters());
}

} // namespace

int main(int count, char **words) {
  const int ownCount = count - 1 - sharedArgumentCount;
  if (ownCount == 3) fitAffine(words + 1);
  else if (ownCount == gridArgumentCount) fitSpline(words + 1);
  else throw std::runtime_error("Expected 26 or 41 arguments");
  return 0;
}
