// What the registration pipelines share: ITK's Mattes mutual information (Mattes et al., IEEE TMI 22(1),
// 2003), maximised by ITK's L-BFGS from the identity. The caller chooses the points and the resolution.
//
// Arguments: the moving image's size (3), spacing (3), origin (3) and direction (9); the histogram's bins;
//            the first step and the last, in mm; the most evaluations; the stiffness. Then a pipeline's own.
// Inputs:    0 the moving image (float32, from 0 to 1),
//            1 points of the fixed image, each as x, y and z in mm and its value from 0 to 1 (float32).
#pragma once

#include "input-image.h"
#include "itkLinearInterpolateImageFunction.h"
#include "itkMattesMutualInformationImageToImageMetric.h"
#include "vnl/algo/vnl_lbfgs.h"

namespace {

using Image = itk::Image<float, 3>;

constexpr int sharedArgumentCount = gridArgumentCount + 5;

/** A turn or a stretch is searched in the millimetres by which it moves a point this far out. */
constexpr double radiusMm = 45;

/** ITK's metric, at the caller's points. */
class Metric final : public itk::MattesMutualInformationImageToImageMetric<Image, Image> {
public:
  using Self = Metric;
  using Pointer = itk::SmartPointer<Self>;
  itkFactorylessNewMacro(Self);

private:
  // ITK would take voxel centres, which pull two grids into line whatever they show.
  void SampleFixedImageRegion(FixedImageSampleContainer &samples) const override {
    const float *given = memory_io::input<float>(1, 4 * samples.size());
    for (auto &sample : samples) {
      for (int axis = 0; axis < 3; axis++) sample.point[axis] = *given++;
      sample.value = *given++;
    }
  }

  // A line search needs the true slope of the trilinear image. ITK's central differences are smoother.
  void ComputeImageDerivatives(const MovingImagePointType &point, ImageDerivativesType &gradient,
                               itk::ThreadIdType) const override {
    const Image &image = *m_MovingImage;
    const auto index = image.TransformPhysicalPointToContinuousIndex<double>(point);
    const auto *stride = image.GetOffsetTable();
    const float *corner = image.GetBufferPointer();
    double part[3];
    bool isFlat[3];
    for (int axis = 0; axis < 3; axis++) {
      const int last = image.GetBufferedRegion().GetSize(axis) - 1;
      const int first = std::min(int(index[axis]), last - 1);
      isFlat[axis] = index[axis] < 0 || index[axis] > last;
      part[axis] = std::clamp(index[axis] - first, 0.0, 1.0);
      corner += first * stride[axis];
    }
    gradient.Fill(0);
    for (int axis = 0; axis < 3; axis++) {
      if (isFlat[axis]) continue;
      const int u = (axis + 1) % 3, v = (axis + 2) % 3;
      const auto rise = [&](const float *at) { return at[stride[axis]] - at[0]; };
      const auto along = [&](const float *at) { return rise(at) + part[u] * (rise(at + stride[u]) - rise(at)); };
      const double slope = along(corner) + part[v] * (along(corner + stride[v]) - along(corner));
      for (int world = 0; world < 3; world++)
        gradient[world] += slope / image.GetSpacing()[axis] * image.GetInverseDirection()(axis, world);
    }
  }
};

/**
 * The metric as a function of millimetres moved, plus `stiffness` times their sum of squares. It ends the
 * search after two short steps in a row.
 */
struct Search : vnl_cost_function {
  Search(const Metric &metric, const vnl_vector<double> &units, double lastStepMm, double stiffness)
      : vnl_cost_function(units.size()), metric(metric), identity(metric.GetTransform()->GetParameters()),
        units(units), lastStepMm(lastStepMm), stiffness(stiffness), optimiser(*this) {}

  Metric::ParametersType parametersAt(const vnl_vector<double> &mm) const {
    Metric::ParametersType parameters(dim);
    parameters.update(identity + element_product(mm, units));
    return parameters;
  }

  void compute(const vnl_vector<double> &mm, double *value, vnl_vector<double> *slope) override {
    Metric::DerivativeType derivative;
    metric.GetValueAndDerivative(parametersAt(mm), *value, derivative);
    *value += stiffness * mm.squared_magnitude();
    *slope = element_product(derivative, units) + 2 * stiffness * mm;
    shortSteps = !latest.empty() && (mm - latest).magnitude() < lastStepMm ? shortSteps + 1 : 0;
    if (shortSteps == 2) optimiser.set_max_function_evals(0);
    latest = mm;
  }

  const Metric &metric;
  const vnl_vector<double> identity, units;
  const double lastStepMm, stiffness;
  vnl_vector<double> latest;
  int shortSteps = 0;
  vnl_lbfgs optimiser;
};

/** The metric reads only the range of values from its fixed image. */
Image::Pointer unitRange() {
  auto image = Image::New();
  image->SetRegions(itk::Size<3>{{2, 1, 1}});
  image->Allocate(true);
  image->GetBufferPointer()[1] = 1;
  return image;
}

/** Fits a transform that starts as the identity. `units` is each parameter's change for a millimetre. */
void fit(Metric::TransformType &transform, const vnl_vector<double> &units, char **words) {
  itk::MultiThreaderBase::SetGlobalDefaultThreader(itk::MultiThreaderBase::ThreaderEnum::Platform);
  itk::MultiThreaderBase::SetGlobalDefaultNumberOfThreads(1);
  char **settings = words + gridArgumentCount;

  const auto fixed = unitRange();
  auto metric = Metric::New();
  metric->SetFixedImage(fixed);
  metric->SetFixedImageRegion(fixed->GetBufferedRegion());
  metric->SetNumberOfFixedImageSamples(memory_io::inputs.at(1).size() / (4 * sizeof(float)));
  metric->SetMovingImage(inputImage<Image>(0, *emptyImage<Image>(words)));
  metric->SetInterpolator(itk::LinearInterpolateImageFunction<Image>::New());
  metric->SetTransform(&transform);
  metric->SetNumberOfHistogramBins(std::stoul(settings[0]));
  // A histogram for each parameter saves a pass over the points, but is too much for a B-spline.
  metric->SetUseExplicitPDFDerivatives(transform.IsLinear());
  metric->Initialize();

  Search search(*metric, units, std::stod(settings[2]), std::stod(settings[4]));
  search.optimiser.default_step_length = std::stod(settings[1]);
  search.optimiser.memory = 12;
  search.optimiser.set_g_tolerance(1e-9);
  search.optimiser.set_max_function_evals(std::stoul(settings[3]));
  vnl_vector<double> mm(units.size(), 0.0);
  search.optimiser.minimize(mm);
  transform.SetParametersByValue(search.parametersAt(mm));
}

/** Fits a linear transform about the centre in a pipeline's own arguments, and outputs it. */
template <class Linear> void fitLinear(Linear &transform, const vnl_vector<double> &units, char **words) {
  typename Linear::InputPointType centre;
  for (int axis = 0; axis < 3; axis++) centre[axis] = std::stod(words[sharedArgumentCount + axis]);
  transform.SetCenter(centre);
  fit(transform, units, words);
  double result[12];
  transform.GetMatrix().GetVnlMatrix().copy_out(result);
  std::copy_n(transform.GetOffset().begin(), 3, result + 9);
  memory_io::output(0, result, 12);
}

} // namespace
