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
if(WIN32)
  list(FILTER programs EXCLUDE REGEX "/test_fork.c$")
endif()

set(watched xa_allocate_aligned xa_free_aligned) # by support/ledger*.c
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
if(XACCEL_OPENCL)
  target_include_directories(xaccel_test_support SYSTEM PUBLIC ${XACCEL_OPENCL_HEADERS})
endif()
if(XACCEL_CUDA STREQUAL "EMULATED")
  target_include_directories(xaccel_test_support PUBLIC ${XACCEL_ROOT}/test/cuda/emulator)
endif()
target_link_libraries(xaccel_test_support PUBLIC xaccel_core PkgConfig::cmocka
  Threads::Threads $<$<PLATFORM_ID:Windows>:shlwapi> $<TARGET_NAME_IF_EXISTS:CUDA::cudart_static>)
target_link_options(xaccel_test_support PUBLIC ${watched})
target_compile_definitions(xaccel_test_support PUBLIC ${XACCEL_DEFINITIONS})

foreach(source IN LISTS programs)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE xaccel_test_support)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
# Its assertions run on threads, from which cmocka cannot return to its runner.
set_tests_properties(test_many_cases PROPERTIES ENVIRONMENT CMOCKA_TEST_ABORT=1)
# It watches the device's free memory, and takes all of it.
set_tests_properties(test_memory PROPERTIES RUN_SERIAL ON)
if(TEST test_fork AND CMAKE_CROSSCOMPILING_EMULATOR)
  # QEMU 7 aborts when the child of a process with threads starts one.
  set_tests_properties(test_fork PROPERTIES DISABLED ON)
endif()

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
  add_test(NAME test_broken_opencl COMMAND test_opencv --gtest_filter=*where_opencl_fails --gtest_output=)
  set_tests_properties(test_broken_opencl PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED
    ENVIRONMENT POCL_EXTRA_BUILD_FLAGS=-Dscan_runs=0)
endif()
