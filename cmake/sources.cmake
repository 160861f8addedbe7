# The sources, and the ways to compile them, that both builds use.
option(XACCEL_WERROR "Treat warnings in xaccel as errors" OFF)

# The files that match these patterns, in their folders and in all below.
function(xaccel_glob variable)
  list(TRANSFORM ARGN PREPEND ${XACCEL_ROOT}/)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

xaccel_glob(XACCEL_CORE_HEADERS include/opencv2/xaccel/xa.h include/opencv2/xaccel/xa_*.h)
xaccel_glob(XACCEL_OPENCV_HEADERS include/opencv2/xaccel/*.hpp include/opencv2/xaccel/*_c.h)
set(XACCEL_MODULE_HEADER ${XACCEL_ROOT}/include/opencv2/xaccel.hpp)

xaccel_glob(XACCEL_CORE_SOURCES src/core/*.c src/platform/*.c
  src/label/*.c src/distance/*.c src/minmax/*.c src/superpixels/*.c src/stereo/*.c
  src/regions/*.c)
xaccel_glob(XACCEL_CUDA_HOST_SOURCES src/cuda/*.c)
xaccel_glob(XACCEL_CUDA_SOURCES src/cuda/*.cu)
xaccel_glob(XACCEL_OPENCL_SOURCES src/opencl/*.c)
xaccel_glob(XACCEL_OPENCV_SOURCES src/opencv/*.c src/opencv/*.cpp)

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
foreach(language C CXX CUDA)
  set(CMAKE_${language}_VISIBILITY_PRESET hidden)
endforeach()

# The same bits everywhere: no compiler may fuse a multiplication with an addition.
if(MSVC)
  set(XACCEL_HOST_FLAGS /fp:precise /utf-8 /Zc:preprocessor)
else()
  set(XACCEL_HOST_FLAGS -ffp-contract=off -fno-math-errno -fno-strict-aliasing)
endif()
if(CMAKE_C_COMPILER_ID MATCHES "Clang")
  list(APPEND XACCEL_HOST_FLAGS -Wno-pass-failed) # some loops vectorise only in their AVX2 version
elseif(MINGW) # GCC does not align the stack for the AVX vectors that it spills there (its bug 54412)
  list(APPEND XACCEL_HOST_FLAGS -Wa,-muse-unaligned-vector-move)
endif()
set(XACCEL_CUDA_FLAGS --fmad=false)
set(for_host "$<COMPILE_LANGUAGE:C,CXX>")
set(for_cuda "$<COMPILE_LANGUAGE:CUDA>")
if(XACCEL_WERROR)
  set(XACCEL_WERROR_FLAGS "$<${for_host}:$<IF:$<BOOL:${MSVC}>,/WX,-Werror>>"
    "$<${for_cuda}:-Werror=all-warnings>")
endif()

# OpenMP's runtime goes by name, so that a project which has not enabled C can link it too.
find_package(OpenMP REQUIRED COMPONENTS C)
set(XACCEL_CORE_LIBRARIES ${OpenMP_C_LIB_NAMES})
if(NOT WIN32)
  list(APPEND XACCEL_CORE_LIBRARIES m ${CMAKE_DL_LIBS})
endif()
foreach(library IN LISTS OpenMP_C_LIBRARIES)
  get_filename_component(directory ${library} DIRECTORY)
  if(NOT directory IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
    list(PREPEND XACCEL_CORE_LIBRARIES -L${directory})
  endif()
endforeach()

# Compiles the core, with its CPU back ends, into a target.
function(xaccel_add_core target)
  separate_arguments(openmp NATIVE_COMMAND "${OpenMP_C_FLAGS}")
  target_sources(${target} PRIVATE ${XACCEL_CORE_SOURCES})
  target_include_directories(${target} PRIVATE ${XACCEL_ROOT}/include ${XACCEL_ROOT}/src)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C>:${openmp}>"
    "$<${for_host}:${XACCEL_HOST_FLAGS}>" "$<${for_cuda}:${XACCEL_CUDA_FLAGS}>")
endfunction()

# Adds the OpenCL back end. Each source of its kernels becomes NAME.inc, the bytes of a C string.
function(xaccel_add_opencl target opencl_headers)
  set(embedded ${CMAKE_CURRENT_BINARY_DIR}/opencl)
  xaccel_glob(kernels src/opencl/*.cl src/minmax/maths/*.h)
  foreach(kernel IN LISTS kernels)
    get_filename_component(name ${kernel} NAME)
    file(READ ${kernel} hex HEX)
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}00")
    file(CONFIGURE OUTPUT ${embedded}/${name}.inc CONTENT "${bytes}\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${kernel})
  endforeach()
  target_sources(${target} PRIVATE ${XACCEL_OPENCL_SOURCES})
  target_include_directories(${target} SYSTEM PRIVATE ${opencl_headers} ${embedded})
  target_compile_definitions(${target} PRIVATE XA_HAVE_OPENCL)
endfunction()
