# The command and the samples, in either build. Each links XACCEL_PROGRAM_LIBRARIES, and
# XACCEL_CUDA_RUNTIME is set where CUDA is built in.
function(xaccel_add_program name)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
  target_compile_options(${name} PRIVATE ${XACCEL_WERROR_FLAGS})
  target_link_libraries(${name} PRIVATE ${XACCEL_PROGRAM_LIBRARIES})
endfunction()

xaccel_glob(command apps/xaccel/*.cpp)
xaccel_add_program(xaccel ${command})
target_include_directories(xaccel PRIVATE ${XACCEL_ROOT}/src) # for the tables of options
# Nearly all of a file's time goes into CLI11's templates, so the files are compiled as one.
set_target_properties(xaccel PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(xaccel PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
# OpenCV's build gives these variables too, for the libraries that its imgcodecs uses.
foreach(format TIFF PNG JPEG)
  target_include_directories(xaccel SYSTEM PRIVATE ${${format}_INCLUDE_DIR})
  target_link_libraries(xaccel PRIVATE ${${format}_LIBRARIES})
endforeach()
# OpenCV's own libjpeg has its jconfig.h there. With the system's, it would decline to check a file.
target_include_directories(xaccel SYSTEM PRIVATE ${libjpeg-turbo_BINARY_DIR})

# A sample whose name begins with gpu_ calls the CUDA runtime itself.
add_custom_target(xaccel_samples)
xaccel_glob(samples samples/*.c samples/*.cpp)
foreach(source IN LISTS samples)
  get_filename_component(name ${source} NAME_WE)
  if(name MATCHES "^gpu_" AND NOT XACCEL_CUDA_RUNTIME)
    continue()
  endif()
  xaccel_add_program(sample_${name} ${source})
  target_link_libraries(sample_${name} PRIVATE ${XACCEL_CUDA_RUNTIME})
  add_dependencies(xaccel_samples sample_${name})
endforeach()
