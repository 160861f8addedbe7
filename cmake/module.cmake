# The module's library inside OpenCV's build.
include(${CMAKE_CURRENT_LIST_DIR}/sources.cmake)
option(XACCEL_PROGRAMS "Build xaccel's command, samples and benchmark" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)

# With xaccel's own flags the core is a library of objects, which the module takes in.
find_package(OpenMP REQUIRED COMPONENTS C)
add_library(xaccel_core OBJECT ${XACCEL_CORE_SOURCES})
set_target_properties(xaccel_core PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(xaccel_core PRIVATE ${XACCEL_ROOT}/include ${XACCEL_ROOT}/src)
target_compile_options(xaccel_core PRIVATE ${XACCEL_C_FLAGS} ${OpenMP_C_FLAGS})
set(libraries ${OpenMP_C_LIB_NAMES} ${CMAKE_DL_LIBS})

if(HAVE_OPENCL)
  xaccel_embed_opencl(${CMAKE_CURRENT_BINARY_DIR}/opencl)
  target_sources(xaccel_core PRIVATE ${XACCEL_OPENCL_SOURCES})
  target_include_directories(xaccel_core SYSTEM PRIVATE
    ${OPENCL_INCLUDE_DIRS} ${CMAKE_CURRENT_BINARY_DIR}/opencl)
  target_compile_definitions(xaccel_core PRIVATE XA_HAVE_OPENCL)
endif()

ocv_module_include_directories(${XACCEL_ROOT}/src)
set(sources ${XACCEL_OPENCV_SOURCES} $<TARGET_OBJECTS:xaccel_core>)
if(HAVE_CUDA)
  target_sources(xaccel_core PRIVATE ${XACCEL_CUDA_HOST_SOURCES})
  target_compile_definitions(xaccel_core PRIVATE XA_HAVE_CUDA)
  if(ENABLE_CUDA_FIRST_CLASS_LANGUAGE)
    list(APPEND libraries CUDA::cudart${CUDA_LIB_EXT})
    set_source_files_properties(${XACCEL_CUDA_SOURCES} PROPERTIES COMPILE_OPTIONS ${XACCEL_CUDA_FLAGS})
  else()
    list(APPEND libraries ${CUDA_LIBRARIES})
    list(FILTER CUDA_NVCC_FLAGS EXCLUDE REGEX "fast_math|std=c")
    list(APPEND CUDA_NVCC_FLAGS ${XACCEL_CUDA_FLAGS} -std=c++17
      -I${XACCEL_ROOT}/include -I${XACCEL_ROOT}/src)
  endif()
  list(APPEND sources ${XACCEL_CUDA_SOURCES})
endif()

# OpenCV's extra warnings are for its own C++ style.
ocv_warnings_disable(CMAKE_C_FLAGS -Wshadow -Wundef -Wcomment)
ocv_warnings_disable(CMAKE_CXX_FLAGS -Wshadow -Wundef -Wmissing-declarations)
if(XACCEL_WERROR)
  string(APPEND CMAKE_C_FLAGS " -Werror")
  string(APPEND CMAKE_CXX_FLAGS " -Werror")
endif()

xaccel_glob(headers include/opencv2/*.hpp include/opencv2/xaccel/*)
ocv_set_module_sources(HEADERS ${headers} SOURCES ${sources})
ocv_create_module(${libraries})

# OpenCV would glob `test` and `perf` recursively, and find programs with their own main.
xaccel_glob(XACCEL_ACCURACY_TESTS test/*.cpp test/*.hpp)
xaccel_glob(XACCEL_PERF_TESTS perf/*.cpp perf/*.hpp)
