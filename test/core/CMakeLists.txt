# One program for each test_*.c; the other files are shared by all. They reach into the core.
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

file(GLOB programs CONFIGURE_DEPENDS test_*.c)
file(GLOB support CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM support ${programs})

add_library(xaccel_test_support STATIC ${support})
target_include_directories(xaccel_test_support PUBLIC ${XACCEL_ROOT}/src)
target_link_libraries(xaccel_test_support PUBLIC xaccel_core PkgConfig::cmocka
  Threads::Threads $<TARGET_NAME_IF_EXISTS:CUDA::cudart_static>)
target_compile_definitions(xaccel_test_support PUBLIC ${XACCEL_DEFINITIONS})

foreach(source IN LISTS programs)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE xaccel_test_support)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
