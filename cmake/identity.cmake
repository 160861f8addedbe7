# What must be known before the project or the module can be declared.
get_filename_component(XACCEL_ROOT ${CMAKE_CURRENT_LIST_DIR} DIRECTORY)
set(XACCEL_DESCRIPTION "Fast labelling, distance transform, superpixels, stereo and minMaxLoc")

set(version_header ${XACCEL_ROOT}/include/opencv2/xaccel/xa_core.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${version_header})
file(STRINGS ${version_header} XACCEL_VERSION REGEX "^#define XA_VERSION_(MAJOR|MINOR|PATCH) ")
string(REGEX MATCHALL "[0-9]+" XACCEL_VERSION "${XACCEL_VERSION}")
string(REPLACE ";" "." XACCEL_VERSION "${XACCEL_VERSION}")

# The modules that xaccel needs of an OpenCV with this major version.
function(xaccel_opencv_modules variable major)
  if(major LESS 5)
    set(${variable} opencv_core opencv_imgproc opencv_calib3d PARENT_SCOPE)
  else()
    set(${variable} opencv_core opencv_imgproc opencv_geometry opencv_stereo PARENT_SCOPE)
  endif()
endfunction()
