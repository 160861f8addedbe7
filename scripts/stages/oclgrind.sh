# Oclgrind interprets the kernels, which is too slow for the tests on large images.
# shellcheck shell=bash disable=SC2154
say "OpenCL's kernels under Oclgrind"
need_packages oclgrind
configure_quick
cmake --build "$quick_build" --target test_opencl

# It lacks some of the instructions that LLVM's optimiser makes.
OCL_ICD_VENDORS=/usr/lib/oclgrind/liboclgrind-rt-icd.so OCLGRIND_BUILD_OPTIONS=-cl-opt-disable \
    OCLGRIND_DATA_RACES=1 XACCEL_REQUIRE_GPU=1 \
    compiled_tests "$quick_build" oclgrind --tests-regex '^test_opencl$'

# A report names its kernel, and leaves the program running.
if grep -m 5 -B 1 -A 9 'Kernel: ' "$quick_build/Testing/Temporary/LastTest.log"; then
    attempt false "Oclgrind must report nothing"
fi
