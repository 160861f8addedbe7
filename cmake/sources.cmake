# The source lists and flags that both builds use.
get_filename_component(XACCEL_ROOT ${CMAKE_CURRENT_LIST_DIR} DIRECTORY)
option(XACCEL_WERROR "Treat warnings in xaccel as errors" OFF)

function(xaccel_glob variable)
  list(TRANSFORM ARGN PREPEND ${XACCEL_ROOT}/)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

xaccel_glob(XACCEL_CORE_SOURCES src/*.c src/cpu/*.c src/cpu/reference/*.c)
xaccel_glob(XACCEL_CUDA_HOST_SOURCES src/cuda/*.c)
xaccel_glob(XACCEL_CUDA_SOURCES src/cuda/*.cu)
xaccel_glob(XACCEL_OPENCL_SOURCES src/opencl/*.c)
xaccel_glob(XACCEL_OPENCV_SOURCES src/opencv/*.c src/opencv/*.cpp)

# The same bits everywhere: no compiler may fuse a multiplication with an addition.
set(XACCEL_C_FLAGS -ffp-contract=off -fno-math-errno -fno-strict-aliasing)
set(XACCEL_CUDA_FLAGS --fmad=false)

# Writes each source of the OpenCL kernels to DIRECTORY/NAME.inc, as the bytes of a C string.
function(xaccel_embed_opencl directory)
  xaccel_glob(kernels src/opencl/*.cl src/maths/minmax*.h)
  foreach(kernel IN LISTS kernels)
    get_filename_component(name ${kernel} NAME)
    file(READ ${kernel} hex HEX)
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}00")
    file(CONFIGURE OUTPUT ${directory}/${name}.inc CONTENT "${bytes}\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${kernel})
  endforeach()
endfunction()
