# The module's library inside OpenCV's build.
include(${CMAKE_CURRENT_LIST_DIR}/sources.cmake)

# OpenCV's extra warnings are for its own C++ style.
ocv_warnings_disable(CMAKE_C_FLAGS -Wshadow -Wundef -Wcomment)
ocv_warnings_disable(CMAKE_CXX_FLAGS -Wshadow -Wundef -Wmissing-declarations)

# The module takes in finished objects. So they keep xaccel's flags and language standards even
# where the library is opencv_world, and pass none of them on.
add_library(xaccel_objects OBJECT ${XACCEL_OPENCV_SOURCES})
xaccel_add_core(xaccel_objects)
ocv_target_include_modules_recurse(xaccel_objects ${XACCEL_OPENCV_MODULES})
target_compile_options(xaccel_objects PRIVATE ${XACCEL_WERROR_FLAGS})
if(BUILD_SHARED_LIBS)
  target_compile_definitions(xaccel_objects PRIVATE CVAPI_EXPORTS)
endif()
set(objects $<TARGET_OBJECTS:xaccel_objects>)

if(HAVE_OPENCL)
  xaccel_add_opencl(xaccel_objects "${OPENCL_INCLUDE_DIRS}")
endif()

if(HAVE_CUDA)
  target_sources(xaccel_objects PRIVATE ${XACCEL_CUDA_HOST_SOURCES})
  target_compile_definitions(xaccel_objects PRIVATE XA_HAVE_CUDA)
  if(ENABLE_CUDA_FIRST_CLASS_LANGUAGE)
    set(XACCEL_CUDA_RUNTIME CUDA::cudart${CUDA_LIB_EXT})
    target_sources(xaccel_objects PRIVATE ${XACCEL_CUDA_SOURCES})
  else()
    set(XACCEL_CUDA_RUNTIME ${CUDA_LIBRARIES})
    list(FILTER CUDA_NVCC_FLAGS EXCLUDE REGEX "fast_math|std=c")
    list(APPEND CUDA_NVCC_FLAGS ${XACCEL_CUDA_FLAGS} -std=c++17
      -I${XACCEL_ROOT}/include -I${XACCEL_ROOT}/src)
    ocv_cuda_compile(kernels ${XACCEL_CUDA_SOURCES})
    list(APPEND objects ${kernels})
  endif()
endif()

ocv_module_include_directories()
ocv_set_module_sources(SOURCES ${objects}
  HEADERS ${XACCEL_MODULE_HEADER} ${XACCEL_OPENCV_HEADERS} ${XACCEL_CORE_HEADERS})
ocv_create_module(${XACCEL_CORE_LIBRARIES} ${XACCEL_CUDA_RUNTIME})

# OpenCV would take all of `test` and `perf`, and find programs with their own main.
xaccel_glob(XACCEL_ACCURACY_TESTS test/opencv/*.cpp test/opencv/*.hpp)
xaccel_glob(XACCEL_PERF_TESTS perf/perf_*.cpp perf/perf_*.hpp)
