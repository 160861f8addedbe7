# libFuzzer targets, in a project of their own since they need Clang. Each NAME.cmake adds one.
cmake_minimum_required(VERSION 3.22)
project(xaccel_fuzzers LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 17)
get_filename_component(root ${PROJECT_SOURCE_DIR}/../.. ABSOLUTE)
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
add_compile_options(-O1 -g1 ${sanitizers} -fsanitize=fuzzer-no-link)
add_link_options(${sanitizers})

set(XACCEL_CUDA OFF CACHE STRING "")
option(XACCEL_OPENCL "" OFF)
option(XACCEL_OPENCV "" OFF)
add_subdirectory(${root} xaccel EXCLUDE_FROM_ALL)

# add_fuzzer(NAME SOURCE...) builds the program fuzz_NAME.
function(add_fuzzer name)
  add_executable(fuzz_${name} ${ARGN})
  target_include_directories(fuzz_${name} PRIVATE ${root}/src)
  target_link_libraries(fuzz_${name} PRIVATE xaccel::core)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endfunction()

file(GLOB fuzzers CONFIGURE_DEPENDS *.cmake)
foreach(fuzzer IN LISTS fuzzers)
  include(${fuzzer})
endforeach()
