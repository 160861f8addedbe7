# The programs inside OpenCV's build: the tests' flags, the command, the samples and the benchmark.
foreach(tests opencv_test_xaccel opencv_perf_xaccel)
  if(TARGET ${tests})
    target_compile_options(${tests} PRIVATE ${XACCEL_WERROR_FLAGS})
  endif()
endforeach()

option(XACCEL_PROGRAMS "Build xaccel's command, samples and benchmark" OFF)
if(NOT XACCEL_PROGRAMS)
  return()
endif()
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# OpenCV's targets carry no headers.
add_library(xaccel_program_libraries INTERFACE)
set(XACCEL_PROGRAM_LIBRARIES xaccel_program_libraries)
function(xaccel_use_modules target scope)
  ocv_target_link_libraries(${target} ${scope} ${ARGN})
  foreach(module IN LISTS ARGN)
    foreach(needed ${module} ${OPENCV_MODULE_${module}_DEPS})
      target_include_directories(${target} ${scope} ${OPENCV_MODULE_${needed}_LOCATION}/include)
    endforeach()
  endforeach()
endfunction()
xaccel_use_modules(xaccel_program_libraries INTERFACE opencv_xaccel opencv_imgcodecs)
target_include_directories(xaccel_program_libraries SYSTEM INTERFACE ${CUDA_INCLUDE_DIRS})
include(${CMAKE_CURRENT_LIST_DIR}/programs.cmake)

if(HAVE_opencv_cudaimgproc AND HAVE_opencv_cudastereo AND HAVE_opencv_ximgproc
   AND NOT ENABLE_CUDA_FIRST_CLASS_LANGUAGE)
  xaccel_glob(benchmark perf/benchmark/*.cpp perf/benchmark.cpp) # the latter in each operation's folder
  xaccel_glob(benchmark_kernels perf/*.cu)
  ocv_include_modules(opencv_core)
  ocv_cuda_compile(benchmark_objects ${benchmark_kernels})
  xaccel_add_program(xaccel_benchmark ${benchmark} ${benchmark_objects})
  xaccel_use_modules(xaccel_benchmark PRIVATE opencv_cudaimgproc opencv_cudastereo opencv_ximgproc)
  target_link_libraries(xaccel_benchmark PRIVATE CLI11::CLI11 ${CUDA_npp_LIBRARY})
endif()
