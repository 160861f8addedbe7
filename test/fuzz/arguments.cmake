add_fuzzer(arguments arguments.cpp ${root}/test/support/request.c)
target_include_directories(fuzz_arguments PRIVATE ${root}/test)
# It gives C's enums values that they do not list, as C allows and C++ does not.
target_compile_options(fuzz_arguments PRIVATE -fno-sanitize=enum)
