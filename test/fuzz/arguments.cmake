add_fuzzer(arguments arguments.cpp ${root}/test/core/support/request.c)
target_include_directories(fuzz_arguments PRIVATE ${root}/test/core/support)
