# The extension module of the Python package, with the core linked into it. pip runs this file.
cmake_minimum_required(VERSION 3.22)
project(xaccel_python LANGUAGES C CXX)

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module
  OPTIONAL_COMPONENTS Development.SABIModule)
find_package(nanobind CONFIG REQUIRED)

# None of the array libraries holds OpenCL memory, so that back end would only cost a dependency.
set(XACCEL_OPENCL OFF)
set(XACCEL_OPENCV OFF)
set(BUILD_SHARED_LIBS OFF)
add_subdirectory(.. core EXCLUDE_FROM_ALL)

nanobind_add_module(_core STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS
  src/context.cpp src/module.cpp src/operations.cpp src/options.cpp src/regions.cpp src/view.cpp)
target_link_libraries(_core PRIVATE xaccel::core)
target_include_directories(_core PRIVATE ../src) # for the tables of options
target_compile_options(_core PRIVATE -Wall -Wextra $<$<BOOL:${XACCEL_WERROR}>:-Werror>)
# Another copy of the core or of CUDA's runtime in the process must not mix with these.
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)

get_target_property(definitions xaccel::core COMPILE_DEFINITIONS)
set(architectures "")
if(XA_HAVE_CUDA IN_LIST definitions)
  get_target_property(architectures xaccel::core CUDA_ARCHITECTURES)
  string(REPLACE ";" " " architectures "${architectures}")
endif()
target_compile_definitions(_core PRIVATE XA_CUDA_ARCHITECTURES="${architectures}")

install(TARGETS _core LIBRARY DESTINATION xaccel)
