# The build against an installed OpenCV, or of the core alone.
include(${CMAKE_CURRENT_LIST_DIR}/options.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/sources.cmake)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()

if(NOT MSVC)
  add_compile_options("$<${for_host}:-Wall;-Wextra>")
endif()
add_compile_options(${XACCEL_WERROR_FLAGS})
if(XACCEL_SANITIZE)
  string(REGEX REPLACE "^ON$" address,undefined sanitizers ${XACCEL_SANITIZE})
  add_compile_options("$<${for_host}:-fsanitize=${sanitizers};-fno-sanitize-recover=all>")
  add_link_options(-fsanitize=${sanitizers})
endif()

# A target takes its defaults from the languages that are enabled before it.
if(XACCEL_CUDA AND NOT XACCEL_CUDA STREQUAL "EMULATED")
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    enable_language(CUDA)
  else()
    unset(CMAKE_CUDA_COMPILER CACHE) # to look again next time
  endif()
  xaccel_settle(XACCEL_CUDA "nvcc 12 or later, on PATH or in CMAKE_CUDA_COMPILER"
    CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
endif()

# What a C program must link, for the C++ that is inside a static library.
set(XACCEL_CXX_RUNTIME ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(REMOVE_ITEM XACCEL_CXX_RUNTIME ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})

# Gives the linker a list of the target's exports, with the C functions that the headers mark.
function(xaccel_limit_exports target headers)
  set(c_functions "")
  foreach(header IN LISTS headers)
    file(READ ${header} text)
    string(REGEX MATCHALL "\nXA_API [^(]*" declarations "${text}")
    list(TRANSFORM declarations REPLACE "^.*[ \n]" "")
    list(APPEND c_functions ${declarations})
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
  set(exports ${PROJECT_BINARY_DIR}/${target}.map)
  configure_file(${XACCEL_ROOT}/cmake/exports.map.in ${exports} @ONLY)
  set_target_properties(${target} PROPERTIES LINK_DEPENDS ${exports})
  target_link_options(${target} PRIVATE LINKER:--version-script=${exports})
endfunction()

# Declares xaccel_PART, which users know as xaccel::PART.
function(xaccel_add_library part file_name headers)
  add_library(xaccel_${part} ${ARGN})
  add_library(xaccel::${part} ALIAS xaccel_${part})
  set_target_properties(xaccel_${part} PROPERTIES OUTPUT_NAME ${file_name} EXPORT_NAME ${part}
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} DEFINE_SYMBOL "")
  target_include_directories(xaccel_${part} INTERFACE $<BUILD_INTERFACE:${XACCEL_ROOT}/include>)
  if(WIN32) # where only what is marked is exported
    set_target_properties(xaccel_${part} PROPERTIES DEFINE_SYMBOL CVAPI_EXPORTS)
  else()
    xaccel_limit_exports(xaccel_${part} "${headers}")
  endif()
endfunction()

xaccel_add_library(core xaccel "${XACCEL_CORE_HEADERS}")
xaccel_add_core(xaccel_core)
include(${CMAKE_CURRENT_LIST_DIR}/cuda.cmake)
target_link_libraries(xaccel_core PRIVATE ${XACCEL_CORE_LIBRARIES})

find_path(XACCEL_OPENCL_HEADERS CL/cl.h DOC "The folder that holds CL/cl.h")
xaccel_settle(XACCEL_OPENCL "OpenCL's headers" XACCEL_OPENCL_HEADERS)
if(XACCEL_OPENCL)
  xaccel_add_opencl(xaccel_core ${XACCEL_OPENCL_HEADERS})
endif()

include(${CMAKE_CURRENT_LIST_DIR}/opencv_layer.cmake)

if(XACCEL_PROGRAMS)
  foreach(package CLI11 nlohmann_json TIFF PNG JPEG)
    find_package(${package} QUIET)
  endforeach()
endif()
xaccel_settle(XACCEL_PROGRAMS "XACCEL_OPENCV, CLI11, nlohmann json, libtiff, libpng and libjpeg"
  XACCEL_OPENCV AND CLI11_FOUND AND nlohmann_json_FOUND AND TIFF_FOUND AND PNG_FOUND AND JPEG_FOUND)
if(XACCEL_PROGRAMS)
  set(XACCEL_PROGRAM_LIBRARIES xaccel_opencv opencv_imgcodecs)
  include(${CMAKE_CURRENT_LIST_DIR}/programs.cmake)
endif()

if(XACCEL_INSTALL)
  include(${CMAKE_CURRENT_LIST_DIR}/install/rules.cmake)
endif()
if(XACCEL_TESTS)
  get_target_property(XACCEL_DEFINITIONS xaccel_core COMPILE_DEFINITIONS)
  list(FILTER XACCEL_DEFINITIONS INCLUDE REGEX ^XA_)
  enable_testing()
  add_subdirectory(test)
endif()
