# Inside OpenCV's build this folder is a module; on its own it is a project.
include(${CMAKE_CURRENT_LIST_DIR}/cmake/identity.cmake)

if(COMMAND ocv_add_module)
  set(the_description ${XACCEL_DESCRIPTION})
  xaccel_opencv_modules(XACCEL_OPENCV_MODULES ${OPENCV_VERSION_MAJOR})
  # OpenCV's macros must be called from this file: they return from it, and look beside it.
  ocv_add_module(xaccel ${XACCEL_OPENCV_MODULES} WRAP python)
  include(${XACCEL_ROOT}/cmake/module.cmake)
  ocv_add_accuracy_tests(FILES Src ${XACCEL_ACCURACY_TESTS})
  ocv_add_perf_tests(FILES Src ${XACCEL_PERF_TESTS})
  include(${XACCEL_ROOT}/cmake/module_programs.cmake)
else()
  cmake_minimum_required(VERSION 3.22)
  project(xaccel VERSION ${XACCEL_VERSION} DESCRIPTION ${XACCEL_DESCRIPTION} LANGUAGES C CXX)
  include(cmake/standalone.cmake)
endif()
