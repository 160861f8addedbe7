# The tests of the standalone build. Each test_*.c is a program. They reach into the core, and
# share the other C files.
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

set(folders support core label distance minmax regions superpixels stereo cuda opencl)
list(TRANSFORM folders APPEND /*.c OUTPUT_VARIABLE patterns)
file(GLOB support CONFIGURE_DEPENDS ${patterns})
set(programs ${support})
list(FILTER programs INCLUDE REGEX "/test_[^/]*$")
list(REMOVE_ITEM support ${programs})

set(watched aligned_alloc free) # by support/ledger*.c
if(XA_HAVE_CUDA IN_LIST XACCEL_DEFINITIONS)
  list(APPEND watched cudaMalloc cudaMallocHost cudaFree cudaFreeHost)
else()
  list(FILTER programs EXCLUDE REGEX "cuda[^/]*$")
  list(FILTER support EXCLUDE REGEX "cuda[^/]*$")
endif()
if(XA_HAVE_OPENCL IN_LIST XACCEL_DEFINITIONS)
  list(APPEND watched dlsym)
else()
  list(FILTER programs EXCLUDE REGEX "opencl[^/]*$")
  list(FILTER support EXCLUDE REGEX "opencl[^/]*$")
endif()
list(TRANSFORM watched PREPEND LINKER:--wrap=)

add_library(xaccel_test_support OBJECT ${support})
target_include_directories(xaccel_test_support PUBLIC ${XACCEL_ROOT}/src .)
target_include_directories(xaccel_test_support SYSTEM PUBLIC ${XACCEL_OPENCL_HEADERS})
if(XACCEL_CUDA STREQUAL "EMULATED")
  target_include_directories(xaccel_test_support PUBLIC ${XACCEL_ROOT}/test/cuda/emulator)
endif()
target_link_libraries(xaccel_test_support PUBLIC xaccel_core PkgConfig::cmocka
  Threads::Threads $<TARGET_NAME_IF_EXISTS:CUDA::cudart_static>)
target_link_options(xaccel_test_support PUBLIC ${watched})
target_compile_definitions(xaccel_test_support PUBLIC ${XACCEL_DEFINITIONS})

foreach(source IN LISTS programs)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE xaccel_test_support)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
# It watches the device's free memory, and takes all of it.
set_tests_properties(test_memory PROPERTIES RUN_SERIAL ON)

if(XACCEL_OPENCV)
  find_package(GTest REQUIRED)
  file(GLOB sources CONFIGURE_DEPENDS opencv/test_*.cpp)
  list(FILTER sources EXCLUDE REGEX "test_main.cpp$")
  add_executable(test_opencv ${sources})
  target_compile_definitions(test_opencv PRIVATE XACCEL_WITHOUT_TS)
  # The libraries do the work, and the tests' own code compiles several times faster like this.
  target_compile_options(test_opencv PRIVATE -O0)
  target_link_libraries(test_opencv PRIVATE xaccel_opencv GTest::gtest_main)
  add_test(NAME test_opencv COMMAND test_opencv)
endif()
