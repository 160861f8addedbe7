# Adds cv::xaccel and the CvArr wrappers to the standalone build, as XACCEL_OPENCV asks.
if(XACCEL_OPENCV)
  find_package(OpenCV QUIET)
endif()
xaccel_settle(XACCEL_OPENCV "OpenCV 4.6 or later" OpenCV_VERSION VERSION_GREATER_EQUAL 4.6)
if(NOT XACCEL_OPENCV)
  return()
endif()

xaccel_opencv_modules(XACCEL_OPENCV_MODULES ${OpenCV_VERSION_MAJOR})
foreach(module IN LISTS XACCEL_OPENCV_MODULES)
  xaccel_settle(XACCEL_OPENCV "an OpenCV with ${module}" TARGET ${module})
endforeach()
if(NOT XACCEL_OPENCV)
  return()
endif()
message(STATUS "xaccel: building with OpenCV ${OpenCV_VERSION} from ${OpenCV_DIR}")

xaccel_add_library(opencv xaccel_opencv "${XACCEL_OPENCV_HEADERS}" ${XACCEL_OPENCV_SOURCES})
target_include_directories(xaccel_opencv PRIVATE ${XACCEL_ROOT}/src)
target_compile_definitions(xaccel_opencv PRIVATE CVAPI_EXPORTS)
target_link_libraries(xaccel_opencv
  PUBLIC xaccel_core ${XACCEL_OPENCV_MODULES} PRIVATE ${XACCEL_CXX_RUNTIME})
