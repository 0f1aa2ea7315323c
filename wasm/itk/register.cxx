// One level of a rigid registration. See mutual-information.h.
//
// Own arguments: the centre of rotation (3).
// Output:        0 the transform's matrix, row by row, and then its offset (float64).
#include "itkVersorRigid3DTransform.h"
#include "mutual-information.h"

namespace {

/** ITK's rigid transform. The metric asks four times for each point's Jacobian, into one matrix. */
class Transform final : public itk::VersorRigid3DTransform<double> {
public:
  using Self = Transform;
  using Pointer = itk::SmartPointer<Self>;
  itkFactorylessNewMacro(Self);

  void SetParameters(const ParametersType &parameters) override {
    latest = nullptr;
    VersorRigid3DTransform::SetParameters(parameters);
  }

  void ComputeJacobianWithRespectToParameters(const InputPointType &point, JacobianType &jacobian) const override {
    if (&point != latest) VersorRigid3DTransform::ComputeJacobianWithRespectToParameters(point, jacobian);
    latest = &point;
  }

private:
  mutable const InputPointType *latest = nullptr;
};

} // namespace

int main(int count, char **words) {
  if (count - 1 != sharedArgumentCount + 3) throw std::runtime_error("Expected 26 arguments");
  // The transform's first three parameters are a versor, which holds half of the angle.
  vnl_vector<double> units(6, 1.0);
  for (int n = 0; n < 3; n++) units[n] = 0.5 / radiusMm;
  fitLinear(*Transform::New(), units, words + 1);
  return 0;
}
