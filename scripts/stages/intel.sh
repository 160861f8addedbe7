# shellcheck shell=bash disable=SC2154
say "OpenCL's kernels on Intel's runtime for CPUs"
need_conda intel-opencl intel-opencl-rt
configure_quick
for program in test_opencl test_minmax test_minmax_stacks; do
    cmake --build "$quick_build" --target "$program"
    OCL_ICD_VENDORS=$cache/conda-intel-opencl/etc/OpenCL/vendors XACCEL_REQUIRE_GPU=1 \
        CMOCKA_MESSAGE_OUTPUT=xml CMOCKA_XML_FILE="$results/intel-%g.xml" \
        attempt "$quick_build/bin/$program" opencl
done
