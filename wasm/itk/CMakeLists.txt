cmake_minimum_required(VERSION 3.16)
project(gyrus-pipelines C CXX)

find_package(ITK REQUIRED)
set(ITK_NO_IMAGEIO_FACTORY_REGISTER_MANAGER ON)
set(ITK_NO_MESHIO_FACTORY_REGISTER_MANAGER ON)
set(ITK_NO_TRANSFORMIO_FACTORY_REGISTER_MANAGER ON)
set(ITK_NO_FFTIMAGEFILTERINIT_FACTORY_REGISTER_MANAGER ON)
include(${ITK_USE_FILE})

# Copies one of ITK's headers for N4 to include, with each TEXT REPLACEMENT pair that follows applied.
function(configure_header name)
  file(READ ${ITKImageGrid_SOURCE}/${name} header)
  while(ARGN)
    list(POP_FRONT ARGN text replacement)
    string(FIND "${header}" "${text}" found)
    if(found EQUAL -1)
      message(FATAL_ERROR "${name} no longer holds: ${text}")
    endif()
    string(REPLACE "${text}" "${replacement}" header "${header}")
  endwhile()
  file(GENERATE OUTPUT ${CMAKE_BINARY_DIR}/n4-headers/${name} CONTENT "${header}")
endfunction()

# See fixed-options.h.
itk_module_load(ITKImageGrid)
list(GET ITKImageGrid_INCLUDE_DIRS 0 ITKImageGrid_SOURCE)
set(cubic_and_open
  "ArrayType    m_SplineOrder" "fixed_options::PerAxis<3> m_SplineOrder"
  "ArrayType    m_CloseDimension" "fixed_options::PerAxis<0> m_CloseDimension")
configure_header(itkBSplineScatteredDataPointSetToImageFilter.h ${cubic_and_open})
configure_header(itkBSplineControlPointImageFilter.h ${cubic_and_open})
configure_header(itkBSplineScatteredDataPointSetToImageFilter.hxx
  "ImageRegionIteratorWithIndex<RealImageType> ItW" "fixed_options::Weights ItW"
  "for (ItW" "_Pragma(\"unroll\") for (ItW"
  "this->m_KernelOrder3->Evaluate(u)" "fixed_options::cubicKernel(u)"
  "RealImageType *      currentThreadOmegaLattice = this->m_OmegaLatticePerThread[threadId]"
  "fixed_options::Lattice currentThreadOmegaLattice(*m_OmegaLatticePerThread[threadId],
    &m_PointWeights->CastToSTLContainer()[n], &m_ResidualPointSetValues->CastToSTLContainer()[n])"
  "PointDataImageType * currentThreadDeltaLattice = this->m_DeltaLatticePerThread[threadId]"
  "fixed_options::Lattice currentThreadDeltaLattice(*m_DeltaLatticePerThread[threadId],
    &m_PointWeights->CastToSTLContainer()[n], &m_ResidualPointSetValues->CastToSTLContainer()[n],
    currentThreadOmegaLattice.values)")
configure_header(itkBSplineControlPointImageFilter.hxx
  "this->m_KernelOrder3->Evaluate" "KernelOrder3Type::FastEvaluate")

function(add_pipeline name)
  add_executable(${name} ${name}.cxx ${ARGN})
  target_compile_options(${name} PRIVATE -ffile-prefix-map=${CMAKE_BINARY_DIR}=.)
  # The filters are templates, so ITK's core is the only library that has to be compiled.
  target_link_libraries(${name} ITKCommon)
  # The objects are still optimised together: -fno-lto only keeps Emscripten's ordinary system libraries.
  target_link_options(${name} PRIVATE -fno-lto
    -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=node -sINVOKE_RUN=0 -sEXIT_RUNTIME=0
    -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=1MB -sEXCEPTION_STACK_TRACES
    -sEXPORTED_RUNTIME_METHODS=callMain,ccall,lengthBytesUTF8,stringToUTF8,UTF8ToString,stackSave,stackRestore,HEAPU8
    --pre-js=${CMAKE_SOURCE_DIR}/capture-output.js --pre-js=${CMAKE_SOURCE_DIR}/compile-once.js)
endfunction()

add_pipeline(n4)
target_include_directories(n4 BEFORE PRIVATE ${CMAKE_BINARY_DIR}/n4-headers)

# The metric needs only these three files of the many libraries that its module depends on.
set(modules ${ITKImageGrid_SOURCE}/../../..)
foreach(name register deform)
  add_pipeline(${name}
    ${modules}/Core/Transform/src/itkTransformBase.cxx
    ${modules}/Filtering/Smoothing/src/itkRecursiveGaussianImageFilter.cxx
    ${modules}/Numerics/Optimizers/src/itkSingleValuedCostFunction.cxx)
endforeach()
