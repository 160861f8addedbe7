# What `cmake --install` lays down. No file names the prefix, so the tree can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/xaccel)
set(pkgconfig_dir ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
set(header_dir ${CMAKE_INSTALL_INCLUDEDIR}/opencv2)

# Lets a target in DIRECTORY find xaccel's libraries, and an OpenCV outside the system's folders.
function(xaccel_set_rpath target directory)
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${directory} OUTPUT_VARIABLE path)
  if(BUILD_SHARED_LIBS)
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH $ORIGIN/${path})
  endif()
  set_property(TARGET ${target} PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
endfunction()

# Writes and installs NAME.pc. `static_libs` is what only a static library needs of its users.
function(xaccel_install_pkgconfig name requires static_libs)
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR
    BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR} OUTPUT_VARIABLE lib_to_include)
  set(libs ${name})
  if(NOT BUILD_SHARED_LIBS)
    list(APPEND libs ${static_libs})
  endif()
  list(TRANSFORM libs PREPEND -l REGEX "^[^-]")
  list(JOIN libs " " libs)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/xaccel.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${pkgconfig_dir})
endfunction()

function(xaccel_install_library part)
  install(TARGETS xaccel_${part} EXPORT xaccel-${part} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT xaccel-${part} NAMESPACE xaccel:: DESTINATION ${package_dir})
  install(FILES ${ARGN} DESTINATION ${header_dir}/xaccel)
endfunction()

# A shared library has the CUDA runtime inside it; a static one leaves it to its user's link.
if(XACCEL_CUDA_RUNTIME AND NOT BUILD_SHARED_LIBS)
  set(needs_cuda ${CUDAToolkit_VERSION_MAJOR}.${CUDAToolkit_VERSION_MINOR})
  set(cuda_libs -L${CUDAToolkit_LIBRARY_DIR} cudart_static rt)
endif()
xaccel_install_library(core ${XACCEL_CORE_HEADERS})
xaccel_install_pkgconfig(xaccel "" "${cuda_libs};${XACCEL_CORE_LIBRARIES}")

if(XACCEL_OPENCV)
  xaccel_set_rpath(xaccel_opencv ${CMAKE_INSTALL_FULL_LIBDIR})
  xaccel_install_library(opencv ${XACCEL_OPENCV_HEADERS})
  install(FILES ${XACCEL_MODULE_HEADER} DESTINATION ${header_dir})
  xaccel_install_pkgconfig(xaccel_opencv
    "xaccel = ${PROJECT_VERSION}, opencv${OpenCV_VERSION_MAJOR} = ${OpenCV_VERSION}"
    "${XACCEL_CXX_RUNTIME}")
endif()

if(XACCEL_PROGRAMS)
  xaccel_set_rpath(xaccel ${CMAKE_INSTALL_FULL_BINDIR})
  install(TARGETS xaccel)
endif()

configure_file(${CMAKE_CURRENT_LIST_DIR}/xaccel-config.cmake.in xaccel-config.cmake @ONLY)
write_basic_package_version_file(xaccel-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/xaccel-config.cmake
  ${PROJECT_BINARY_DIR}/xaccel-config-version.cmake DESTINATION ${package_dir})
install(FILES ${XACCEL_ROOT}/LICENSE
  DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/xaccel RENAME copyright)

if(PROJECT_IS_TOP_LEVEL)
  include(${CMAKE_CURRENT_LIST_DIR}/deb.cmake)
endif()
