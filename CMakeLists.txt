# Inside OpenCV's build this folder is a module; on its own it is a project.
if(COMMAND ocv_add_module)
  include(${CMAKE_CURRENT_LIST_DIR}/cmake/module.cmake)
  # These look for their folders beside the file that calls them.
  ocv_add_accuracy_tests(FILES Src ${XACCEL_ACCURACY_TESTS})
  ocv_add_perf_tests(FILES Src ${XACCEL_PERF_TESTS})
else()
  cmake_minimum_required(VERSION 3.22)
  project(xaccel VERSION 0.1.0 LANGUAGES C CXX)
  include(cmake/standalone.cmake)
endif()
