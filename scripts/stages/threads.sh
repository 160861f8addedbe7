# shellcheck shell=bash disable=SC2154
say "The CPU's threads, under the thread sanitizer"
threads_build=$root/build/test-threads
cmake -S "$root" -B "$threads_build" -G Ninja -DXACCEL_TESTS=ON -DXACCEL_SANITIZE=thread \
    -DXACCEL_{CUDA,OPENCL,OPENCV}=OFF -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS='-O1 -g1' >/dev/null
cmake --build "$threads_build" --target test_threads
# The back end `cpu` starts no thread of OpenMP, whose barriers the sanitizer cannot see.
CMOCKA_MESSAGE_OUTPUT=xml CMOCKA_XML_FILE="$results/threads-%g.xml" \
    attempt "$threads_build/bin/test_threads" cpu
