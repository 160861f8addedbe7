# The command, the samples and the benchmark inside OpenCV's build, whose targets carry no headers.
set(peers opencv_cudaimgproc opencv_cudastereo opencv_ximgproc)
foreach(module opencv_xaccel opencv_core opencv_imgproc opencv_imgcodecs ${stereo_module}
               opencv_features2d opencv_flann opencv_video ${peers})
  if(HAVE_${module})
    include_directories(${OPENCV_MODULE_${module}_LOCATION}/include)
  endif()
endforeach()

if(HAVE_CUDA)
  set(XACCEL_CUDA_RUNTIME ${CUDA_LIBRARIES})
  set(XACCEL_CUDA_INCLUDES ${CUDA_INCLUDE_DIRS})
endif()
include(${CMAKE_CURRENT_LIST_DIR}/programs.cmake)

if(HAVE_opencv_cudaimgproc AND HAVE_opencv_cudastereo AND HAVE_opencv_ximgproc)
  xaccel_glob(benchmark perf/benchmark/*.cpp)
  xaccel_glob(benchmark_kernels perf/benchmark/*.cu)
  ocv_cuda_compile(benchmark_objects ${benchmark_kernels})
  xaccel_add_program(xaccel_benchmark ${benchmark} ${benchmark_objects})
  target_include_directories(xaccel_benchmark SYSTEM PRIVATE ${XACCEL_CUDA_INCLUDES})
  target_link_libraries(xaccel_benchmark PRIVATE ${peers} CLI11::CLI11 ${CUDA_npp_LIBRARY})
endif()
