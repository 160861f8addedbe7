# Adds the CUDA back end to the standalone build's core, as XACCEL_CUDA asks.
if(NOT XACCEL_CUDA)
  return()
endif()

target_sources(xaccel_core PRIVATE ${XACCEL_CUDA_HOST_SOURCES} ${XACCEL_CUDA_SOURCES})
target_compile_definitions(xaccel_core PRIVATE XA_HAVE_CUDA)
list(APPEND XACCEL_CORE_LIBRARIES ${XACCEL_CXX_RUNTIME})

if(XACCEL_CUDA STREQUAL "EMULATED")
  find_package(Boost REQUIRED COMPONENTS context)
  xaccel_glob(emulator test/cuda/emulator/*.cpp)
  set_source_files_properties(${XACCEL_CUDA_SOURCES} PROPERTIES
    LANGUAGE CXX COMPILE_OPTIONS "-Wno-unknown-pragmas;$<$<CXX_COMPILER_ID:GNU>:-fno-extern-tls-init>")
  # It touches none of the kernels' data, and with sanitizers it would take half of their time.
  set_source_files_properties(test/cuda/emulator/scheduler.cpp PROPERTIES
    COMPILE_OPTIONS "-O2;-fno-sanitize=all")
  target_sources(xaccel_core PRIVATE ${emulator})
  target_include_directories(xaccel_core PRIVATE ${XACCEL_ROOT}/test/cuda/emulator)
  target_link_libraries(xaccel_core PRIVATE Boost::context)
  target_compile_definitions(xaccel_core PRIVATE XA_CUDA_EMULATED)
  return()
endif()

find_package(CUDAToolkit REQUIRED)
set(XACCEL_CUDA_RUNTIME CUDA::cudart_static)
target_link_libraries(xaccel_core PRIVATE ${XACCEL_CUDA_RUNTIME})

# Where nobody chose, CMake takes nvcc's default: 52 in CUDA 12, and 75 in CUDA 13. Then serve every
# card. Code for x.0 runs on every desktop x.y, and the newest PTX on whatever comes later. A Jetson
# takes only code for its exact architecture, or else compiles the oldest PTX when it loads.
if(CMAKE_CUDA_ARCHITECTURES MATCHES "^(52|75)$")
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known)
  set(wanted "75|[89]0|1[0-9]0")
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
    string(APPEND wanted "|87|101") # Orin, and Thor before CUDA 13 named it 110
  endif()
  string(REGEX MATCHALL "${wanted}" architectures "${known}")
  list(SORT architectures COMPARE NATURAL)
  list(POP_FRONT architectures oldest)
  list(POP_BACK architectures newest)
  list(TRANSFORM architectures APPEND -real)
  set(CMAKE_CUDA_ARCHITECTURES ${oldest} ${architectures} ${newest})
endif()
set_target_properties(xaccel_core PROPERTIES CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}")
message(STATUS "xaccel: building with CUDA for ${CMAKE_CUDA_ARCHITECTURES}")
