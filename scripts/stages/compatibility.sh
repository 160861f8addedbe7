# shellcheck shell=bash disable=SC2154
say "Programs, scripts and saved parameters of earlier releases"
need_packages python3-clang-14
build_quick
# Only shared libraries have a list of exports. No back end changes it, so they are left out.
compatibility_build=$root/build/test-compatibility
cmake -S "$root" -B "$compatibility_build" -G Ninja -DBUILD_SHARED_LIBS=ON -DXACCEL_OPENCV=ON \
    -DXACCEL_{CUDA,OPENCL,PROGRAMS}=OFF -DCMAKE_BUILD_TYPE=None >/dev/null
cmake --build "$compatibility_build"
XACCEL_BUILD=$compatibility_build XACCEL_BIN=$quick_build/bin \
    python_tests /usr/bin/python3 compatibility "$root/test/compatibility"
