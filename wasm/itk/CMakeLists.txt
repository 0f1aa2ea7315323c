cmake_minimum_required(VERSION 3.16)
project(gyrus-pipelines C CXX)

find_package(ITK REQUIRED)
set(ITK_NO_IMAGEIO_FACTORY_REGISTER_MANAGER ON)
set(ITK_NO_MESHIO_FACTORY_REGISTER_MANAGER ON)
set(ITK_NO_TRANSFORMIO_FACTORY_REGISTER_MANAGER ON)
set(ITK_NO_FFTIMAGEFILTERINIT_FACTORY_REGISTER_MANAGER ON)
include(${ITK_USE_FILE})

add_executable(n4 n4.cxx)
# The filters are templates, so ITK's core is the only library that has to be compiled.
target_link_libraries(n4 ITKCommon)
# The objects are still optimised together: -fno-lto only keeps Emscripten's ordinary system libraries.
target_link_options(n4 PRIVATE -fno-lto
  -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=node -sINVOKE_RUN=0 -sEXIT_RUNTIME=0
  -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=1MB -sEXCEPTION_STACK_TRACES
  -sEXPORTED_RUNTIME_METHODS=callMain,ccall,lengthBytesUTF8,stringToUTF8,UTF8ToString,stackSave,stackRestore,HEAPU8
  --pre-js=${CMAKE_SOURCE_DIR}/capture-output.js)
